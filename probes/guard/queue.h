/* Bytes that wait for a reader who may be slow. Start from all zeros. */
#ifndef TAKT_GUARD_QUEUE_H
#define TAKT_GUARD_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct queue {
    uint8_t* bytes;
    size_t length;
    size_t capacity;
};

/* False if memory is short. The caller sets the limit. */
bool queue_add(struct queue* queue, const void* bytes, size_t length);

/* Writes what a non-blocking descriptor takes. False if it will never take more. */
bool queue_write(struct queue* queue, int fd);

void queue_clear(struct queue* queue);

#endif

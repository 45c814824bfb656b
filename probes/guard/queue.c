#include "guard/queue.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool queue_add(struct queue* queue, const void* bytes, size_t length) {
    if (length == 0) {
        return true;
    }
    if (queue->length + length > queue->capacity) {
        const size_t capacity = 2 * (queue->length + length);
        uint8_t* larger = realloc(queue->bytes, capacity);
        if (larger == NULL) {
            return false;
        }
        queue->bytes = larger;
        queue->capacity = capacity;
    }
    memcpy(queue->bytes + queue->length, bytes, length);
    queue->length += length;
    return true;
}

bool queue_write(struct queue* queue, int fd) {
    if (queue->length == 0) {
        return true;
    }
    const ssize_t written = write(fd, queue->bytes, queue->length);
    if (written < 0) {
        return errno == EAGAIN || errno == EINTR;
    }
    queue->length -= (size_t)written;
    memmove(queue->bytes, queue->bytes + written, queue->length);
    return true;
}

void queue_clear(struct queue* queue) {
    free(queue->bytes);
    *queue = (struct queue){0};
}

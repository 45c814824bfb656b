/* A queue of samples from any threads to one other. No side waits, locks or allocates. */
#ifndef TAKT_RECORD_RING_H
#define TAKT_RECORD_RING_H

#include <stdbool.h>
#include <stdint.h>

enum { SAMPLE_MAX_COLUMNS = 9 };

struct sample {
    uint32_t track;
    int64_t values[SAMPLE_MAX_COLUMNS];
};

struct ring;

/* Every page is touched here, so that a push takes no page fault. NULL if memory is short. */
struct ring* ring_create(void);
void ring_destroy(struct ring* ring);

/* False if the ring is full. */
bool ring_push(struct ring* ring, const struct sample* sample);

/* False if the ring is empty, or its oldest sample is still being pushed. */
bool ring_pop(struct ring* ring, struct sample* sample);

#endif

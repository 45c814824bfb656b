#include "record/ring.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

/* 5 MiB: two seconds of round trips at a 100 µs period, and within the usual limit on locked
 * memory. A power of two, so that the counters may wrap. */
enum { CAPACITY = 1 << 16, CACHE_LINE_BYTES = 64 };

_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "the real-time thread must not take a lock");

/* A sample, with its track packed beside the mark. */
struct slot {
    atomic_uint filled_by; /* the number of the push that last filled it, counted from 1 */
    uint32_t track;
    int64_t values[SAMPLE_MAX_COLUMNS];
};

struct ring {
    alignas(CACHE_LINE_BYTES) atomic_uint pushed;
    alignas(CACHE_LINE_BYTES) atomic_uint popped;
    alignas(CACHE_LINE_BYTES) struct slot slots[CAPACITY];
};

struct ring* ring_create(void) {
    void* zeros = mmap(NULL, sizeof(struct ring), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return zeros == MAP_FAILED ? NULL : zeros;
}

void ring_destroy(struct ring* ring) {
    munmap(ring, sizeof *ring);
}

bool ring_push(struct ring* ring, const struct sample* sample) {
    unsigned pushed = atomic_load_explicit(&ring->pushed, memory_order_relaxed);
    do {
        if (pushed - atomic_load_explicit(&ring->popped, memory_order_acquire) == CAPACITY) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&ring->pushed, &pushed, pushed + 1));
    struct slot* slot = &ring->slots[pushed % CAPACITY];
    slot->track = sample->track;
    memcpy(slot->values, sample->values, sizeof slot->values);
    atomic_store_explicit(&slot->filled_by, pushed + 1, memory_order_release);
    return true;
}

bool ring_pop(struct ring* ring, struct sample* sample) {
    const unsigned popped = atomic_load_explicit(&ring->popped, memory_order_relaxed);
    struct slot* slot = &ring->slots[popped % CAPACITY];
    if (atomic_load_explicit(&slot->filled_by, memory_order_acquire) != popped + 1) {
        return false;
    }
    sample->track = slot->track;
    memcpy(sample->values, slot->values, sizeof sample->values);
    atomic_store_explicit(&ring->popped, popped + 1, memory_order_release);
    return true;
}

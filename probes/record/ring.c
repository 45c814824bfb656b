#include "record/ring.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>

/* 4 MiB: three seconds of a 100 µs period, and within the usual limit on locked memory. A power
 * of two, so that the counters may wrap. */
enum { CAPACITY = 1 << 16, CACHE_LINE_BYTES = 64 };

_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "the real-time thread must not take a lock");

struct ring {
    alignas(CACHE_LINE_BYTES) atomic_uint pushed;
    alignas(CACHE_LINE_BYTES) atomic_uint popped;
    alignas(CACHE_LINE_BYTES) struct sample slots[CAPACITY];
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
    const unsigned pushed = atomic_load_explicit(&ring->pushed, memory_order_relaxed);
    if (pushed - atomic_load_explicit(&ring->popped, memory_order_acquire) == CAPACITY) {
        return false;
    }
    ring->slots[pushed % CAPACITY] = *sample;
    atomic_store_explicit(&ring->pushed, pushed + 1, memory_order_release);
    return true;
}

bool ring_pop(struct ring* ring, struct sample* sample) {
    const unsigned popped = atomic_load_explicit(&ring->popped, memory_order_relaxed);
    if (popped == atomic_load_explicit(&ring->pushed, memory_order_acquire)) {
        return false;
    }
    *sample = ring->slots[popped % CAPACITY];
    atomic_store_explicit(&ring->popped, popped + 1, memory_order_release);
    return true;
}

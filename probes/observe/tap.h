/* An interface's frames, both ways, in a ring that the kernel fills without waking anyone. The
 * latest that have been read stay in it, to be looked at again. */
#ifndef TAKT_OBSERVE_TAP_H
#define TAKT_OBSERVE_TAP_H

#include "base/failure.h"
#include "wire/record.h"

#include <stddef.h>

enum { TAP_HISTORY = 2048 };

struct tapped_frame {
    int64_t time_ns; /* on CLOCK_REALTIME */
    uint64_t flow;   /* for the reader to set */
    const uint8_t* bytes;
    uint32_t length;
    uint32_t wire_length;
    bool outbound;
    bool after_drop;
};

struct tap {
    int fd;
    uint8_t* ring;
    int64_t drops;
    /* How many frames have been read. */
    uint64_t count;
    struct tapped_frame history[TAP_HISTORY];
};

/* `filter` is NULL, or a program as `tcpdump -ddd` prints it, with commas for its line ends. The
 * tap stays open until the process ends. */
bool tap_open(struct tap* tap, const char* interface, const char* filter, struct failure* failure);

/* NULL if none is waiting. A VLAN tag that the NIC took off is put back. */
struct tapped_frame* tap_next(struct tap* tap);

/* The number of the oldest frame that `tap_frame` still has. They count from 0. */
uint64_t tap_oldest(const struct tap* tap);
const struct tapped_frame* tap_frame(const struct tap* tap, uint64_t number);

/* Brings `drops` up to date. */
void tap_count_drops(struct tap* tap);

#endif

/* What a measurement needs of a frame: its addresses, and the fields by which the workbench knows
 * its stream, its counter and its state. Where the protocol is known here, process data is left as
 * zeros; of any other, the start of the payload is kept. */
#ifndef TAKT_OBSERVE_HEADERS_H
#define TAKT_OBSERVE_HEADERS_H

#include "wire/record.h"

#include <stddef.h>

struct headers {
    /* The same for all frames of a stream. */
    uint64_t flow;
    size_t length;
    /* Of Ethernet, IP and UDP alone: enough for a stream of no known protocol. */
    size_t bare_length;
    uint8_t bytes[TAKT_OBSERVED_MAX_BYTES];
};

/* `length` is at most TAKT_OBSERVED_MAX_BYTES. */
void headers_extract(const uint8_t* frame, size_t length, int outbound, struct headers* headers);

#endif

/* The world around the fuzzed probe: no socket opens, no program starts, and the clock counts its
 * readings. What the probe receives is the input. */
#ifndef TAKT_FUZZ_PROBE_STAND_INS_H
#define TAKT_FUZZ_PROBE_STAND_INS_H

#include <stddef.h>
#include <stdint.h>

/* Each datagram is a byte N, a little-endian u16 length, and that many bytes; the last may be cut
 * short. It comes from 192.0.2.N, port 7788. After the last, a stop is requested. */
void stand_ins_deliver(const uint8_t* datagrams, size_t length);

/* How many of them have been received. */
int64_t stand_ins_delivered(void);

#endif

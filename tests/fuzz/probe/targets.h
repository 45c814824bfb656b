/* Each target gives any bytes to some of the probe's parsers, and aborts at a wrong result. */
#ifndef TAKT_FUZZ_PROBE_TARGETS_H
#define TAKT_FUZZ_PROBE_TARGETS_H

#include <stddef.h>
#include <stdint.h>

/* Whatever the build's type. */
#undef NDEBUG
#include <assert.h>

/* A command and its options, a word to a line. */
void fuzz_options(const uint8_t* bytes, size_t length);

/* What the guard reads: its standard input, and the file that an earlier guard left. */
void fuzz_requests(const uint8_t* bytes, size_t length);
void fuzz_journal(const uint8_t* bytes, size_t length);

/* Datagrams as in stand_ins.h: from the network, and from the kernel. */
void fuzz_frames(const uint8_t* bytes, size_t length);
void fuzz_netlink(const uint8_t* bytes, size_t length);

#endif

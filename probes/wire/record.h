/* The probe's output, in a file or down a pipe. Shared by the probe and the workbench.
 *
 * The eight bytes of TAKT_RECORDING_MAGIC come first, then records: u32 type, u32 length of the
 * body, body. Numbers are little-endian. "Text" is UTF-8 lines of key=value, each ended by \n.
 * A reader skips types, keys, tracks and columns that it does not know, so each can be added
 * without a new format number. A recording without an end record is partial. */
#ifndef TAKT_WIRE_RECORD_H
#define TAKT_WIRE_RECORD_H

#include <stdint.h>

#define TAKT_RECORDING_MAGIC "\x89TAKT\r\n\x1a"
#define TAKT_SAMPLE_MISSING INT64_MIN

enum {
    TAKT_RECORDING_MAGIC_BYTES = 8,
    TAKT_RECORDING_FORMAT = 1,
    TAKT_RECORD_HEAD_BYTES = 8,
    TAKT_RECORD_MAX_BODY_BYTES = 1 << 20
};

enum takt_record_type {
    /* Text, always first: the format, the command, the clocks and the settings as read back. */
    TAKT_RECORD_HELLO = 1,
    /* u32 track id, then text: name, clock, columns (names joined by commas). */
    TAKT_RECORD_TRACK = 2,
    /* No body. Set-up is over and every track has been declared. */
    TAKT_RECORD_READY = 3,
    /* u32 track id, then whole rows of one i64 for each of the track's columns. */
    TAKT_RECORD_SAMPLES = 4,
    /* u64: samples thrown away since the last such record, because the output was too slow. */
    TAKT_RECORD_OVERRUN = 5,
    /* Text, always last: the reason (complete, stopped or failed) and the totals. */
    TAKT_RECORD_END = 6
};

/* The `reason` column of the drops track. */
enum takt_drop_reason {
    TAKT_DROP_SEND_FAILED = 0,   /* sendmsg refused the frame; see the errno column */
    TAKT_DROP_INVALID_PARAM = 1, /* etf refused it: its launch time was past, or clocks differ */
    TAKT_DROP_MISSED = 2         /* its launch time passed while it was queued in etf */
};

#endif

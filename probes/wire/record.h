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
    TAKT_RECORD_END = 6,
    /* From `observe`, several times a second: i64 the time now, u64 the frames dropped so far, u64
     * the late cycles so far, and then frames as below. */
    TAKT_RECORD_FRAMES = 7,
    /* u32 CPU, u32 1 if events before it were lost, then a page of the kernel's trace_pipe_raw. */
    TAKT_RECORD_TRACE_PAGE = 8,
    /* i64 time, u64 flow, u32 length on the wire, u32 1 if it was sent, then the whole frame. */
    TAKT_RECORD_KEPT_FRAME = 9,
    /* Text: a late cycle, to which the pages and kept frames since the last one belong. */
    TAKT_RECORD_SPIKE = 10
};

/* A frame in TAKT_RECORD_FRAMES is its headers, given as their changes from the last frame in the
 * same slot. Its numbers have seven bits to a byte, lowest first, with the top bit set in all but
 * the last byte:
 *   the slot times four, plus the flags below;
 *   with TAKT_OBSERVED_NEW_FLOW, the flow's number, and the slot starts as zeros;
 *   its time less the last frame's, which starts as 0: twice that, or if negative twice its size
 *   less one;
 *   its length on the wire, and how much of it is given;
 *   changes, each a number of bytes, how many come unchanged before them, and the bytes; then 0. */
enum {
    TAKT_OBSERVED_OUTBOUND = 1,
    TAKT_OBSERVED_NEW_FLOW = 2,
    TAKT_OBSERVED_SLOTS = 256,
    TAKT_OBSERVED_MAX_BYTES = 2048
};

/* The `reason` column of the drops track. */
enum takt_drop_reason {
    TAKT_DROP_SEND_FAILED = 0,   /* sendmsg refused the frame; see the errno column */
    TAKT_DROP_INVALID_PARAM = 1, /* etf refused it: its launch time was past, or clocks differ */
    TAKT_DROP_MISSED = 2         /* its launch time passed while it was queued in etf */
};

#endif

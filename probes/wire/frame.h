/* The header at the start of every probe frame's payload, over UDP or raw Ethernet.
 * Shared by the probe and the workbench. All fields are big-endian; zeros follow the header,
 * but for the two times in a reply. */
#ifndef TAKT_WIRE_FRAME_H
#define TAKT_WIRE_FRAME_H

enum {
    TAKT_FRAME_ETHERTYPE = 0x88B5, /* IEEE 802 local experimental */
    TAKT_FRAME_MAGIC = 0x54414B54, /* "TAKT" */
    TAKT_FRAME_VERSION = 1,
    TAKT_FRAME_HEADER_BYTES = 32,
    TAKT_FRAME_TIMED_REPLY_BYTES = 48
};

enum takt_frame_offset {
    TAKT_FRAME_AT_MAGIC = 0,      /* u32 */
    TAKT_FRAME_AT_VERSION = 4,    /* u8 */
    TAKT_FRAME_AT_KIND = 5,       /* u8, a takt_frame_kind */
    TAKT_FRAME_AT_FLAGS = 6,      /* u8, takt_frame_flag bits */
    TAKT_FRAME_AT_TAI_OFFSET = 7, /* i8, the sender's CLOCK_TAI - CLOCK_REALTIME in seconds */
    TAKT_FRAME_AT_STREAM = 8,     /* u64, random, new for every run */
    TAKT_FRAME_AT_SEQUENCE = 16,  /* u64, from 0; never wraps or restarts within a stream */
    TAKT_FRAME_AT_INTENDED = 24,  /* i64, ns on the sender's CLOCK_TAI: when it should leave */
    /* Only in a TAKT_FRAME_REPLY of at least TAKT_FRAME_TIMED_REPLY_BYTES: */
    TAKT_FRAME_AT_ECHO_RECEIVED = 32, /* i64, ns on the echo's CLOCK_TAI, just after receiving */
    TAKT_FRAME_AT_ECHO_SENT = 40      /* i64, the same, just before sending */
};

enum takt_frame_kind {
    TAKT_FRAME_PERIODIC = 1,
    TAKT_FRAME_REQUEST = 2, /* also the reply of a plain UDP echo, which changes nothing */
    TAKT_FRAME_REPLY = 3    /* from takt-probe echo; the rest of the header is the request's */
};

enum takt_frame_flag {
    TAKT_FRAME_LAUNCH_TIME = 1 /* the intended time was handed to the kernel with SO_TXTIME */
};

#endif

/* The conversation with `takt-probe guard`, over its standard input and output. Shared by the
 * probe and the workbench.
 *
 * Both ways it is records as in record.h: u32 type, u32 length of the body, body. The guard's
 * output starts with TAKT_GUARD_MAGIC. Every body starts with a u32 id: the workbench picks one for
 * each request, and the guard's replies about that request repeat it. "Words" are a program and
 * its arguments, each ended by a zero byte. No shell reads them. */
#ifndef TAKT_WIRE_CONTROL_H
#define TAKT_WIRE_CONTROL_H

#define TAKT_GUARD_MAGIC "\x89GUARD1\n"

enum { TAKT_GUARD_MAGIC_BYTES = 8, TAKT_GUARD_MAX_BODY_BYTES = 1 << 16 };

/* Requests are handled in order, and each renews the lease. */
enum takt_guard_request {
    /* No reply. */
    TAKT_ASK_HEARTBEAT = 1,
    /* Words. Starts a child, in a process group of its own. Replies: any OUTPUT and ERRORS, then
     * DONE, whose status is 127 if there is no such program and 126 if it cannot be run. */
    TAKT_ASK_START = 2,
    /* Bytes, for the standard input of the child of this id. No reply. */
    TAKT_ASK_INPUT = 3,
    /* Sends SIGTERM to the group of the child of this id, and SIGKILL if it is still there after
     * six seconds, even if the child itself has had its DONE. No reply of its own. */
    TAKT_ASK_STOP = 4,
    /* Words. Adds an undo step to the journal. Reply: DONE, with status 0 once it is written. */
    TAKT_ASK_REMEMBER = 5,
    /* Takes the newest step off the journal without running it. Reply: DONE. */
    TAKT_ASK_FORGET = 6,
    /* Stops every child, then runs the journal's steps, newest first. Replies: ERRORS with one line
     * for each step that failed, then DONE with their number. Those stay in the journal. */
    TAKT_ASK_UNDO = 7
};

enum takt_guard_reply {
    /* Text, with id 0, always first. `probe`: this program's path. `leftover`: how many steps an
     * earlier guard left in the journal. If there is an `error`, the guard ends. */
    TAKT_TELL_HELLO = 1,
    TAKT_TELL_OUTPUT = 2, /* bytes of a child's standard output */
    TAKT_TELL_ERRORS = 3, /* bytes of its standard error, or the guard's own words */
    TAKT_TELL_DONE = 4    /* u32 status; 128 + N for a child that signal N ended */
};

#endif

/* Ending a run early and cleanly. */
#ifndef TAKT_BASE_STOP_H
#define TAKT_BASE_STOP_H

#include <stdbool.h>
#include <stdint.h>

/* From now on SIGINT and SIGTERM request a stop, and a closed pipe is a write error. If the
 * process is still there five seconds after such a signal, its output is stuck, and it exits with
 * STATUS_SYSTEM_FAILED. */
void stop_on_signals(void);

/* From now on a stop also shuts this socket for reading, which ends a blocking receive. Call it
 * with -1 before closing the socket. */
void stop_shuts_socket(int fd);

/* From any thread. */
void stop_request(void);
bool stop_requested(void);

/* From any thread: a stop, if the clock has been stepped. Every later tick would be due at once,
 * or not for ages. */
void stop_if_clock_stepped(void);

/* For a cycle that is this late: false if it must not be run, as a stop has been requested or the
 * lateness is a step of the clock. */
bool stop_allows_cycle(int64_t late_ns);

/* Sleeps until an absolute time on CLOCK_TAI, and not at all if that is past. Returns false,
 * within a fraction of a second, once a stop has been requested. */
bool stop_or_sleep_until(int64_t tai_ns, int64_t* woke_tai_ns);

#endif

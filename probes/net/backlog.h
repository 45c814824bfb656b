/* The buffer in which received frames wait for the probe. */
#ifndef TAKT_NET_BACKLOG_H
#define TAKT_NET_BACKLOG_H

#include "base/facts.h"

#include <stdint.h>

/* As far as the system allows. Adds receive_buffer_bytes. */
void backlog_enlarge(int fd, struct facts* facts);

/* How many frames it had no room for, or TAKT_SAMPLE_MISSING. Ask a raw socket only once. */
int64_t backlog_drops(int fd, bool raw);

/* Adds socket_drops to an end record and to the summary, with a warning if there were any. */
void backlog_report(int64_t drops, struct facts* end);

#endif

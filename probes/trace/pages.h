/* The kernel's trace in its binary form, which costs the device only a copy. Reading takes it from
 * the kernel, so the latest pages of each CPU are kept here, for the next late cycle. */
#ifndef TAKT_TRACE_PAGES_H
#define TAKT_TRACE_PAGES_H

#include "record/output.h"

struct pages;

/* Of every CPU, in a tracefs instance. They stay open until the process ends. */
struct pages* pages_open(const char* folder, struct failure* failure);

/* Takes what the kernel has, before it is written over. */
void pages_drain(struct pages* pages);

/* Those that have events between two times on the trace's clock. */
void pages_write(const struct pages* pages, int64_t from_ns, int64_t to_ns, struct output* output);

#endif

#ifndef TAKT_TRACE_QDISC_DROPS_H
#define TAKT_TRACE_QDISC_DROPS_H

#include <stdint.h>

/* As `tc -s qdisc` gives them for the root, which includes its children's. -1 if unknown. */
int64_t qdisc_drops(int interface_index);

#endif

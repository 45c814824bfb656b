/* What a reader of a recording needs to know about the machine that made it. */
#ifndef TAKT_BASE_HOST_H
#define TAKT_BASE_HOST_H

#include "base/facts.h"

/* Adds kernel, kernel_build, machine, clocksource and boot_id. Recordings with one boot_id share
 * their clocks. */
void host_describe(struct facts* facts);

void host_describe_clocksource(struct facts* facts);

#endif

/* What a reader of a recording needs to know about the machine that made it. */
#ifndef TAKT_BASE_HOST_H
#define TAKT_BASE_HOST_H

#include "base/facts.h"

/* Adds kernel, kernel_build, machine and clocksource. */
void host_describe(struct facts* facts);

#endif

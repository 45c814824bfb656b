/* takt-probe cpu-latency: the limit on how long a CPU may take to leave an idle state. */
#ifndef TAKT_TUNE_CPU_LATENCY_H
#define TAKT_TUNE_CPU_LATENCY_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status cpu_latency_command(int argc, char** argv);

#endif

/* takt-probe round-trip: periodic requests, and a record of each one and of its replies. */
#ifndef TAKT_ROUND_TRIP_COMMAND_H
#define TAKT_ROUND_TRIP_COMMAND_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status round_trip_command(int argc, char** argv);

#endif

/* takt-probe receive: a record of when each of a probe's frames arrived. */
#ifndef TAKT_RECEIVE_COMMAND_H
#define TAKT_RECEIVE_COMMAND_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status receive_command(int argc, char** argv);

#endif

/* takt-probe echo: answers the requests of takt-probe round-trip. */
#ifndef TAKT_ECHO_COMMAND_H
#define TAKT_ECHO_COMMAND_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status echo_command(int argc, char** argv);

#endif

/* takt-probe send: periodic frames, and a record of each cycle. */
#ifndef TAKT_SEND_COMMAND_H
#define TAKT_SEND_COMMAND_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status send_command(int argc, char** argv);

#endif

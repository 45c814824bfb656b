/* takt-probe wakeup: the sleeps of takt-probe send, without the frames. */
#ifndef TAKT_WAKEUP_COMMAND_H
#define TAKT_WAKEUP_COMMAND_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status wakeup_command(int argc, char** argv);

#endif

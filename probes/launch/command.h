#ifndef TAKT_LAUNCH_COMMAND_H
#define TAKT_LAUNCH_COMMAND_H

#include "base/failure.h"

enum exit_status launch_command(int argc, char** argv);

#endif

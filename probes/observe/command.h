#ifndef TAKT_OBSERVE_COMMAND_H
#define TAKT_OBSERVE_COMMAND_H

#include "base/failure.h"

enum exit_status observe_command(int argc, char** argv);

#endif

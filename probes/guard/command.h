/* takt-probe guard: owns a device's programs, and undoes the changes made to it. */
#ifndef TAKT_GUARD_COMMAND_H
#define TAKT_GUARD_COMMAND_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status guard_command(int argc, char** argv);

#endif

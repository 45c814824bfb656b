/* takt-probe clocks: the state of the system's clock and of a NIC's, and putting it back. */
#ifndef TAKT_TUNE_CLOCKS_H
#define TAKT_TUNE_CLOCKS_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status clocks_command(int argc, char** argv);

#endif

/* takt-probe link: whether a link is up, and the machine's addresses. */
#ifndef TAKT_TUNE_LINK_STATE_H
#define TAKT_TUNE_LINK_STATE_H

#include "base/failure.h"

/* argv[0] is the command's name. */
enum exit_status link_state_command(int argc, char** argv);

#endif

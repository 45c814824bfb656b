/* The command line of takt-probe receive. */
#ifndef TAKT_RECEIVE_CONFIG_H
#define TAKT_RECEIVE_CONFIG_H

#include "net/listener.h"
#include "record/session.h"

struct receive_config {
    struct listener_config listener;
    struct session_config session;
    int64_t count; /* or OPTION_UNSET */
};

/* Checks all that can be checked without asking the system. */
bool receive_config_parse(int argc, char** argv, struct receive_config* config,
                          struct failure* failure);

#endif

/* The command line of takt-probe echo. */
#ifndef TAKT_ECHO_CONFIG_H
#define TAKT_ECHO_CONFIG_H

#include "net/listener.h"
#include "record/session.h"

struct echo_config {
    struct listener_config listener;
    struct session_config session;
    int64_t priority;
    int64_t vlan;  /* or OPTION_UNSET */
    int64_t dscp;  /* or OPTION_UNSET */
    int64_t count; /* or OPTION_UNSET */
};

/* Checks all that can be checked without asking the system. */
bool echo_config_parse(int argc, char** argv, struct echo_config* config, struct failure* failure);

#endif

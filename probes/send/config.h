/* The command line of takt-probe send. */
#ifndef TAKT_SEND_CONFIG_H
#define TAKT_SEND_CONFIG_H

#include "base/schedule.h"
#include "net/channel.h"
#include "record/session.h"

struct send_config {
    struct channel_config channel;
    struct schedule schedule;
    struct session_config session;
    const char* destination; /* as typed */
    int64_t margin_ns;       /* 0 without txtime */
};

/* Checks all that can be checked without asking the system. */
bool send_config_parse(int argc, char** argv, struct send_config* config, struct failure* failure);

#endif

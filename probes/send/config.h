/* The command line of takt-probe send. */
#ifndef TAKT_SEND_CONFIG_H
#define TAKT_SEND_CONFIG_H

#include "base/period.h"
#include "base/realtime.h"
#include "net/channel.h"

struct send_config {
    struct channel_config channel;
    struct realtime_config realtime;
    const char* destination; /* as typed */
    struct period period;
    int64_t count;
    int64_t margin_ns;  /* 0 without txtime */
    const char* output; /* NULL for no recording */
    bool help;
};

/* Checks all that can be checked without asking the system. With --help, prints the help and
 * sets only `help`. */
bool send_config_parse(int argc, char** argv, struct send_config* config, struct failure* failure);

#endif

/* The command line of takt-probe send, and the part of it that round-trip shares. */
#ifndef TAKT_SEND_CONFIG_H
#define TAKT_SEND_CONFIG_H

#include "base/schedule.h"
#include "net/channel.h"
#include "net/payload.h"
#include "record/session.h"

struct send_config {
    struct channel_config channel;
    struct schedule schedule;
    struct session_config session;
    const char* destination; /* as typed */
    int64_t margin_ns;       /* 0 without txtime */
};

/* Options as typed, or NULL. */
struct send_words {
    const char* udp;
    const char* ethernet;
    const char* stamps;
};

/* clang-format off */
#define SEND_OPTIONS(config, words)                                                                \
    {"interface", 'i', "NAME", "send on this interface", .text = &(config)->channel.interface},    \
    SCHEDULE_OPTIONS(&(config)->schedule),                                                         \
    SCHEDULE_PHASE_OPTIONS(&(config)->schedule),                                                   \
    {"size", 0, "BYTES", "payload of each frame, at least 32 (default 64)",                        \
     .integer = &(config)->channel.payload_bytes, .min = TAKT_FRAME_HEADER_BYTES,                  \
     .max = INT32_MAX},                                                                            \
    {"priority", 0, "N", "SO_PRIORITY, which picks the queue (default 0)",                         \
     .integer = &(config)->channel.priority, .max = INT32_MAX},                                    \
    {"vlan", 0, "ID", "tag frames; UDP uses the interface's VLAN device",                          \
     .integer = &(config)->channel.vlan, .max = 4094},                                             \
    {"pcp", 0, "N", "the tag's priority; for UDP, checked, not set",                               \
     .integer = &(config)->channel.pcp, .max = 7},                                                 \
    {"dscp", 0, "N", "the IP header's DSCP, for UDP",                                              \
     .integer = &(config)->channel.dscp, .max = 63},                                               \
    {"stamps", 0, "KIND", "software (default), hardware (both kinds) or none",                     \
     .text = &(words)->stamps}
/* clang-format on */

struct send_config send_config_default(void);

/* After the options are parsed. */
bool send_config_resolve(struct send_config* config, const struct send_words* words,
                         struct failure* failure);

/* Starts the hello record. */
void send_config_describe(const struct send_config* config, const char* command,
                          const struct stream* stream, struct facts* hello);

/* Checks all that can be checked without asking the system. */
bool send_config_parse(int argc, char** argv, struct send_config* config, struct failure* failure);

#endif

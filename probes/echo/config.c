#include "echo/config.h"

static const struct usage usage = {
    .above = "Usage: takt-probe echo --udp ADDRESS:PORT [OPTION...]\n\n"
             "Answers each request of any takt-probe round-trip, until Ctrl-C or --count.\n"};

bool echo_config_parse(int argc, char** argv, struct echo_config* config, struct failure* failure) {
    *config = (struct echo_config){.listener = {.unstamped = true},
                                   .session = session_default(),
                                   .vlan = OPTION_UNSET,
                                   .dscp = OPTION_UNSET,
                                   .count = OPTION_UNSET};
    const struct option_spec table[] = {
        {"udp", 0, "ADDRESS:PORT", "listen on an address, a group, or 0.0.0.0:7788 for all",
         .text = &config->listener.address_text},
        {"interface", 'i', "NAME", "listen on this interface", .text = &config->listener.interface},
        {"vlan", 0, "ID", "use the interface's VLAN device", .integer = &config->vlan, .max = 4094},
        {"priority", 0, "N", "the replies' SO_PRIORITY (default 0)", .integer = &config->priority,
         .max = INT32_MAX},
        {"dscp", 0, "N", "the replies' DSCP", .integer = &config->dscp, .max = 63},
        {"count", 0, "N", "end after this many requests", .integer = &config->count, .min = 1,
         .max = INT64_C(1000000000000)},
        SESSION_OPTIONS(&config->session),
        {0}};
    if (!options_parse(table, &usage, argc, argv, failure)) {
        return false;
    }
    if (config->listener.address_text == NULL) {
        return failure_set(failure, "echo needs --udp ADDRESS:PORT. Try `takt-probe echo --help`.");
    }
    return listener_resolve(&config->listener, config->vlan != OPTION_UNSET, failure) &&
           session_check(&config->session, failure);
}

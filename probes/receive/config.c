#include "receive/config.h"

#include <string.h>

static const struct usage usage = {
    .above = "Usage: takt-probe receive --udp ADDRESS:PORT -o FILE [OPTION...]\n"
             "       takt-probe receive --ethernet -o FILE [OPTION...]\n\n"
             "Records when each frame of any takt-probe send arrives, until Ctrl-C or --count.\n"};

static bool resolve(struct receive_config* config, bool ethernet, const char* stamps,
                    struct failure* failure) {
    if (ethernet == (config->listener.address_text != NULL)) {
        return failure_set(failure, "receive needs either --udp ADDRESS:PORT or --ethernet. Try "
                                    "`takt-probe receive --help`.");
    }
    config->listener.hardware_stamps = strcmp(stamps, "hardware") == 0;
    if (!config->listener.hardware_stamps && strcmp(stamps, "software") != 0) {
        return failure_set(failure, "--stamps takes software or hardware, not '%s'.", stamps);
    }
    if (!listener_resolve(&config->listener, false, failure)) {
        return false;
    }
    if (config->session.output == NULL) {
        return failure_set(failure, "receive needs a place to record. Add --output FILE.");
    }
    return session_check(&config->session, failure);
}

bool receive_config_parse(int argc, char** argv, struct receive_config* config,
                          struct failure* failure) {
    *config = (struct receive_config){.session = session_default(), .count = OPTION_UNSET};
    bool ethernet = false;
    const char* stamps = "software";
    const struct option_spec table[] = {
        {"udp", 0, "ADDRESS:PORT", "listen on 0.0.0.0:7788, an address or a multicast group",
         .text = &config->listener.address_text},
        {"ethernet", 0, NULL, "listen for EtherType 0x88B5, tagged or not", .flag = &ethernet},
        {"interface", 'i', "NAME", "listen on this interface", .text = &config->listener.interface},
        {"stamps", 0, "KIND", "receive timestamps: software (default) or hardware",
         .text = &stamps},
        {"count", 0, "N", "end after this many frames", .integer = &config->count, .min = 1,
         .max = INT64_C(1000000000000)},
        SESSION_OPTIONS(&config->session),
        {0}};
    return options_parse(table, &usage, argc, argv, failure) &&
           resolve(config, ethernet, stamps, failure);
}

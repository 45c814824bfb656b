#include "receive/config.h"

#include <string.h>

static const struct usage usage = {
    .above = "Usage: takt-probe receive --udp ADDRESS:PORT -o FILE [OPTION...]\n"
             "       takt-probe receive --ethernet -o FILE [OPTION...]\n\n"
             "Records when each frame of any takt-probe send arrives, until Ctrl-C or --count.\n"};

static bool resolve_address(struct listener_config* listener, bool ethernet,
                            struct failure* failure) {
    if (ethernet == (listener->address_text != NULL)) {
        return failure_set(failure, "receive needs either --udp ADDRESS:PORT or --ethernet. Try "
                                    "`takt-probe receive --help`.");
    }
    if (ethernet) {
        listener->address.any.sa_family = AF_PACKET;
        return true;
    }
    return listener_resolve_udp(listener, failure);
}

static bool resolve_recording(struct receive_config* config, const char* stamps,
                              struct failure* failure) {
    config->listener.hardware_stamps = strcmp(stamps, "hardware") == 0;
    if (!config->listener.hardware_stamps && strcmp(stamps, "software") != 0) {
        return failure_set(failure, "--stamps takes software or hardware, not '%s'.", stamps);
    }
    if (config->listener.hardware_stamps && config->listener.interface == NULL) {
        return failure_set(failure, "--stamps hardware needs --interface, to name the NIC.");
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
        {"stamps", 0, "KIND", "receive stamps: software (default) or hardware", .text = &stamps},
        {"count", 0, "N", "end after this many frames", .integer = &config->count, .min = 1,
         .max = INT64_C(1000000000000)},
        SESSION_OPTIONS(&config->session),
        {0}};

    if (!options_parse(table, &usage, argc, argv, failure)) {
        return false;
    }
    return resolve_address(&config->listener, ethernet, failure) &&
           resolve_recording(config, stamps, failure);
}

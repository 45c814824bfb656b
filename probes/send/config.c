#include "send/config.h"

#include "net/interface.h"

#include <inttypes.h>
#include <string.h>

static const int64_t default_margin_ns = 400 * NS_PER_US;

static const struct usage usage = {
    .above = "Usage: takt-probe send --udp ADDRESS:PORT [OPTION...]\n"
             "       takt-probe send --ethernet MAC --interface NAME [OPTION...]\n\n"
             "Sends one frame each period, and ends with a summary on standard error.\n"
             "A TIME has a unit: 1ms, 400us, 0.5s. Ctrl-C ends a run early and cleanly.\n",
    .below = "\nLaunch times through an etf qdisc on the queue of priority 3:\n"
             "  takt-probe send --udp 192.0.2.2:7788 --txtime --priority 3 --fifo 80 \\\n"
             "      --lock-memory --count 60000 -o etf.takt\n\n"
             "Exit status: 0 done, even with drops; 2 bad usage; 3 the system failed."};

static bool resolve_destination(struct send_config* config, const char* udp, const char* ethernet,
                                struct failure* failure) {
    struct channel_config* channel = &config->channel;
    if ((udp == NULL) == (ethernet == NULL)) {
        return failure_set(failure, "send needs one destination: either --udp ADDRESS:PORT or "
                                    "--ethernet MAC. Try `takt-probe send --help`.");
    }
    config->destination = udp != NULL ? udp : ethernet;
    if (!(udp != NULL ? address_parse_udp(udp, &channel->destination, failure)
                      : address_parse_ethernet(ethernet, &channel->destination, failure))) {
        return false;
    }
    if (channel->pcp != OPTION_UNSET && channel->vlan == OPTION_UNSET) {
        return failure_set(failure, "--pcp is part of the VLAN tag. Add --vlan ID.");
    }
    if (channel->dscp != OPTION_UNSET && udp == NULL) {
        return failure_set(failure, "--dscp is part of the IP header. Use --udp, or --pcp.");
    }
    return true;
}

static bool resolve_timing(struct send_config* config, struct failure* failure) {
    if (config->margin_ns == OPTION_UNSET) {
        config->margin_ns = config->channel.txtime ? default_margin_ns : 0;
    } else if (!config->channel.txtime) {
        return failure_set(failure, "--margin applies only to launch times. Add --txtime.");
    }
    return schedule_resolve(&config->schedule, failure);
}

static bool resolve_recording(struct send_config* config, const char* stamps,
                              struct failure* failure) {
    struct channel_config* channel = &config->channel;
    channel->hardware_stamps = strcmp(stamps, "hardware") == 0;
    channel->stamps = channel->hardware_stamps || strcmp(stamps, "software") == 0;
    if (!channel->stamps && strcmp(stamps, "none") != 0) {
        return failure_set(failure, "--stamps takes software, hardware or none, not '%s'.", stamps);
    }
    if (channel->stage_stamps && !channel->stamps) {
        return failure_set(failure, "--stages adds to the timestamps. Leave out --stamps none.");
    }
    return session_check(&config->session, failure);
}

static bool check_interface(const struct send_config* config, struct failure* failure) {
    const struct channel_config* channel = &config->channel;
    const struct interface_needs needs = {
        .address = address_needs_interface(&channel->destination) ? config->destination : NULL,
        .vlan = channel->vlan != OPTION_UNSET,
        .hardware_stamps = channel->hardware_stamps};
    return interface_check_named(channel->interface, needs, failure);
}

struct send_config send_config_default(void) {
    return (struct send_config){.channel = {.payload_bytes = 64,
                                            .vlan = OPTION_UNSET,
                                            .pcp = OPTION_UNSET,
                                            .dscp = OPTION_UNSET},
                                .schedule = schedule_default(),
                                .session = session_default(),
                                .margin_ns = OPTION_UNSET};
}

bool send_config_resolve(struct send_config* config, const struct send_words* words,
                         struct failure* failure) {
    return resolve_destination(config, words->udp, words->ethernet, failure) &&
           resolve_timing(config, failure) &&
           resolve_recording(config, words->stamps != NULL ? words->stamps : "software", failure) &&
           check_interface(config, failure);
}

bool send_config_parse(int argc, char** argv, struct send_config* config, struct failure* failure) {
    *config = send_config_default();
    struct channel_config* channel = &config->channel;
    struct send_words words = {0};
    const struct option_spec table[] = {
        {"udp", 0, "ADDRESS:PORT", "send UDP to 192.0.2.2:7788 or [2001:db8::2]:7788",
         .text = &words.udp},
        {"ethernet", 0, "MAC", "send raw Ethernet, of EtherType 0x88B5", .text = &words.ethernet},
        SEND_OPTIONS(config, &words),
        {"stages", 0, NULL, "also timestamp each frame ahead of the qdisc",
         .flag = &channel->stage_stamps},
        {"txtime", 0, NULL, "give the kernel each launch time (SO_TXTIME)",
         .flag = &channel->txtime},
        {"margin", 0, "TIME", "with --txtime, wake this early (default 400us)",
         .duration_ns = &config->margin_ns, .max = NS_PER_S},
        SPIKE_OPTIONS(&config->session.spike),
        SESSION_OPTION_AWAIT_START(&config->session),
        SESSION_OPTIONS(&config->session),
        {0}};
    return options_parse(table, &usage, argc, argv, failure) &&
           send_config_resolve(config, &words, failure);
}

static const char* stamps_name(const struct channel_config* channel) {
    if (channel->hardware_stamps) {
        return "hardware";
    }
    return channel->stamps ? "software" : "none";
}

void send_config_describe(const struct send_config* config, const char* command,
                          const struct stream* stream, struct facts* hello) {
    session_describe(command, stream->tai_offset_s, hello);
    facts_add(hello, "stream", "%016" PRIx64, stream->id);
    facts_add(hello, "destination", "%s", config->destination);
    schedule_describe(&config->schedule, hello);
    facts_add(hello, "mode", "%s", config->channel.txtime ? "txtime" : "normal");
    if (config->channel.txtime) {
        facts_add(hello, "margin_ns", "%" PRId64, config->margin_ns);
    }
    facts_add(hello, "stamps", "%s", stamps_name(&config->channel));
}

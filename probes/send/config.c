#include "send/config.h"

#include "base/nanos.h"
#include "base/options.h"
#include "wire/frame.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const int64_t default_margin_ns = 400 * NS_PER_US;
static const int64_t longest_run_ns = NS_PER_S * 3600 * 24 * 365 * 10;

static void print_help(const struct option_spec* table) {
    puts("Usage: takt-probe send --udp ADDRESS:PORT [OPTION...]\n"
         "       takt-probe send --ethernet MAC --interface NAME [OPTION...]\n\n"
         "Sends one frame each period, and ends with a summary on standard error.\n"
         "A TIME has a unit: 1ms, 400us, 0.5s. Ctrl-C ends a run early and cleanly.\n");
    options_print_help(table);
    puts("\nLaunch times through an etf qdisc on the queue of priority 3:\n"
         "  takt-probe send --udp 192.0.2.2:7788 --txtime --priority 3 --fifo 80 \\\n"
         "      --lock-memory --count 60000 -o etf.takt\n\n"
         "Exit status: 0 done, even with drops; 2 bad usage; 3 the system failed.");
}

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
    if (channel->interface == NULL && address_needs_interface(&channel->destination)) {
        return failure_set(failure, "%s could be on any link. Add --interface NAME.",
                           config->destination);
    }
    if (channel->interface == NULL && channel->vlan != OPTION_UNSET) {
        return failure_set(failure, "--vlan needs --interface, to name the link that carries it.");
    }
    if (channel->pcp != OPTION_UNSET && channel->vlan == OPTION_UNSET) {
        return failure_set(failure, "--pcp is part of the VLAN tag. Add --vlan ID.");
    }
    return true;
}

static bool resolve_timing(struct send_config* config, struct failure* failure) {
    if (config->margin_ns == OPTION_UNSET) {
        config->margin_ns = config->channel.txtime ? default_margin_ns : 0;
    } else if (!config->channel.txtime) {
        return failure_set(failure, "--margin applies only to launch times. Add --txtime.");
    }
    if (config->count > longest_run_ns / config->period.whole_ns) {
        return failure_set(failure, "this --count and --period would take over ten years.");
    }
    return true;
}

static bool resolve_recording(struct send_config* config, const char* stamps,
                              struct failure* failure) {
    config->channel.stamps = strcmp(stamps, "software") == 0;
    if (!config->channel.stamps && strcmp(stamps, "none") != 0) {
        return failure_set(failure, "--stamps takes software or none, not '%s'.", stamps);
    }
    if (config->output != NULL && strcmp(config->output, "-") == 0 && isatty(STDOUT_FILENO)) {
        return failure_set(failure, "a recording is binary, and standard output is a terminal. "
                                    "Redirect it, or give --output a file.");
    }
    return true;
}

bool send_config_parse(int argc, char** argv, struct send_config* config, struct failure* failure) {
    *config = (struct send_config){
        .channel = {.payload_bytes = 64, .vlan = OPTION_UNSET, .pcp = OPTION_UNSET},
        .realtime = {.fifo_priority = OPTION_UNSET, .cpu = OPTION_UNSET},
        .period = {.whole_ns = NS_PER_MS, .divisor = 1},
        .count = 1000,
        .margin_ns = OPTION_UNSET};
    struct channel_config* channel = &config->channel;
    const char* udp = NULL;
    const char* ethernet = NULL;
    const char* stamps = "software";

    const struct option_spec table[] = {
        {"udp", 0, "ADDRESS:PORT", "send UDP to 192.0.2.2:7788 or [2001:db8::2]:7788",
         .text = &udp},
        {"ethernet", 0, "MAC", "send raw Ethernet, of EtherType 0x88B5", .text = &ethernet},
        {"interface", 'i', "NAME", "send on this interface", .text = &channel->interface},
        {"period", 0, "TIME", "time between frames, or a rate: 4800Hz (default 1ms)",
         .period = &config->period, .min = NS_PER_US, .max = 3600 * NS_PER_S},
        {"count", 0, "N", "frames to send (default 1000)", .integer = &config->count, .min = 1,
         .max = INT64_C(1000000000000)},
        {"size", 0, "BYTES", "payload of each frame, at least 32 (default 64)",
         .integer = &channel->payload_bytes, .min = TAKT_FRAME_HEADER_BYTES,
         .max = CHANNEL_MAX_PAYLOAD_BYTES},
        {"txtime", 0, NULL, "give the kernel each launch time (SO_TXTIME)",
         .flag = &channel->txtime},
        {"margin", 0, "TIME", "with --txtime, wake this early (default 400us)",
         .duration_ns = &config->margin_ns, .max = NS_PER_S},
        {"priority", 0, "N", "SO_PRIORITY, which picks the queue (default 0)",
         .integer = &channel->priority, .max = INT32_MAX},
        {"vlan", 0, "ID", "tag frames; UDP uses the interface's VLAN device",
         .integer = &channel->vlan, .max = 4094},
        {"pcp", 0, "N", "the tag's priority; for UDP, checked, not set", .integer = &channel->pcp,
         .max = 7},
        {"fifo", 0, "PRIORITY", "send from a SCHED_FIFO thread",
         .integer = &config->realtime.fifo_priority, .min = 1, .max = 99},
        {"cpu", 0, "N", "send from this CPU", .integer = &config->realtime.cpu,
         .max = CPU_SETSIZE - 1},
        {"lock-memory", 0, NULL, "keep the probe in RAM", .flag = &config->realtime.lock_memory},
        {"stamps", 0, "KIND", "transmit stamps: software (default) or none", .text = &stamps},
        {"output", 'o', "FILE", "record for `takt import`; - is standard output",
         .text = &config->output},
        {"help", 'h', NULL, "show this text", .flag = &config->help},
        {0}};

    if (!options_parse(table, argc, argv, failure)) {
        return false;
    }
    if (config->help) {
        print_help(table);
        return true;
    }
    return resolve_destination(config, udp, ethernet, failure) && resolve_timing(config, failure) &&
           resolve_recording(config, stamps, failure);
}

#include "echo/command.h"

#include "base/nanos.h"
#include "base/stop.h"
#include "base/summary.h"
#include "echo/config.h"
#include "echo/loop.h"
#include "net/backlog.h"
#include "net/sockopt.h"
#include "net/vlan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool find_vlan(const struct echo_config* config, struct vlan* vlan, struct facts* hello,
                      struct failure* failure) {
    struct interface parent;
    if (!interface_find(config->listener.interface, &parent, failure) ||
        !vlan_find(&parent, (int)config->vlan, (int)config->priority, OPTION_UNSET, vlan,
                   failure)) {
        return false;
    }
    facts_add(hello, "vlan", "%d", (int)config->vlan);
    facts_add(hello, "vlan_device", "%s", vlan->device.name);
    facts_add(hello, "pcp", "%d", vlan->pcp);
    return true;
}

static bool prepare_family(int fd, const struct echo_config* config, bool ipv6,
                           struct failure* failure) {
    return (!address_is_wildcard(&config->listener.address) ||
            sockopt_enable_destinations(fd, ipv6, failure)) &&
           (config->dscp == OPTION_UNSET || sockopt_set_dscp(fd, ipv6, (int)config->dscp, failure));
}

static bool prepare_replies(int fd, const struct echo_config* config, struct facts* hello,
                            struct failure* failure) {
    if (config->dscp != OPTION_UNSET) {
        facts_add(hello, "dscp", "%d", (int)config->dscp);
    }
    facts_add(hello, "priority", "%d", (int)config->priority);
    /* [::] hears IPv4 too. The priority comes after the DSCP, which would overwrite it. */
    return prepare_family(fd, config, false, failure) &&
           (config->listener.address.any.sa_family != AF_INET6 ||
            prepare_family(fd, config, true, failure)) &&
           sockopt_set_priority(fd, (int)config->priority, failure);
}

static void summarise(const struct echo_totals* totals, int64_t socket_drops, struct facts* end) {
    session_describe_end(NULL, true, end);
    facts_add(end, "requests", "%" PRId64, totals->requests);
    facts_add(end, "replied", "%" PRId64, totals->replied);
    facts_add(end, "foreign", "%" PRId64, totals->foreign);
    fprintf(stderr, "%" PRId64 " of %" PRId64 " requests answered\n", totals->replied,
            totals->requests);
    summary_print_count("foreign", totals->foreign);
    backlog_report(socket_drops, end);
    if (totals->replied < totals->requests) {
        fprintf(stderr,
                "warning: sendmsg refused %" PRId64 " replies, the last with \"%s\". Check the "
                "route back to the client, and the firewall.\n",
                totals->requests - totals->replied, strerror(totals->last_refusal));
    }
}

static bool run(const struct echo_config* config, struct failure* failure) {
    struct facts hello = {0};
    session_describe("echo", nanos_tai_offset_s(), &hello);
    struct listener_config place = config->listener;
    struct vlan vlan;
    if (config->vlan != OPTION_UNSET) {
        if (!find_vlan(config, &vlan, &hello, failure)) {
            return false;
        }
        place.vlan_device = vlan.device.name;
    }
    stop_on_signals();
    const struct track no_tracks[RECORDER_MAX_TRACKS] = {0};
    struct listener listener;
    struct recorder* recorder = listener_open(&listener, &place, &hello, failure) &&
                                        prepare_replies(listener.fd, config, &hello, failure)
                                    ? session_begin(&config->session, &hello, no_tracks, failure)
                                    : NULL;
    if (recorder == NULL) {
        listener_close(&listener);
        return false;
    }
    const struct echo_totals totals = echo_loop_run(listener.fd, config->count);
    const int64_t socket_drops = listener_drops(&listener);
    listener_close(&listener);
    struct facts end = {0};
    summarise(&totals, socket_drops, &end);
    return session_end(recorder, &end, failure);
}

enum exit_status echo_command(int argc, char** argv) {
    struct echo_config config;
    struct failure failure;
    if (!echo_config_parse(argc, argv, &config, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    return run(&config, &failure) ? STATUS_DONE : failure_exit(&failure, STATUS_SYSTEM_FAILED);
}

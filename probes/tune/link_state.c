#include "tune/link_state.h"

#include "base/facts.h"
#include "base/nanos.h"
#include "base/options.h"
#include "net/address.h"
#include "net/netlink.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <inttypes.h>
#include <net/if.h>
#include <string.h>

/* RFC 2863's, from linux/if.h, which cannot stand beside net/if.h in older C libraries. */
enum { OPERSTATE_UNKNOWN = 0, OPERSTATE_UP = 6 };

static const int64_t look_interval_ns = 50 * NS_PER_MS;

struct link_state {
    bool up;
    uint32_t carrier_changes;
};

static void take_value(struct netlink_bytes attributes, int type, void* value, size_t length) {
    const struct netlink_bytes found = netlink_find(attributes, type);
    if (found.length >= length) {
        memcpy(value, found.data, length);
    }
}

/* The operational state follows the carrier late, and the qdisc is started only then. */
static void examine_link(struct netlink_bytes attributes, void* context) {
    struct link_state* state = context;
    uint8_t operational = OPERSTATE_UNKNOWN;
    uint8_t carrier = 1;
    take_value(attributes, IFLA_OPERSTATE, &operational, sizeof operational);
    take_value(attributes, IFLA_CARRIER, &carrier, sizeof carrier);
    take_value(attributes, IFLA_CARRIER_CHANGES, &state->carrier_changes,
               sizeof state->carrier_changes);
    state->up = carrier != 0 && (operational == OPERSTATE_UP || operational == OPERSTATE_UNKNOWN);
}

static bool read_link(const char* name, struct link_state* state, struct failure* failure) {
    const struct {
        struct nlmsghdr head;
        struct ifinfomsg link;
    } request = {.head = {.nlmsg_len = sizeof request,
                          .nlmsg_type = RTM_GETLINK,
                          .nlmsg_flags = NLM_F_REQUEST},
                 .link = {.ifi_index = (int)if_nametoindex(name)}};
    if (request.link.ifi_index == 0) {
        return failure_set(failure, "there is no interface %s. `ip link` lists them.", name);
    }
    *state = (struct link_state){0};
    const int error = netlink_ask(&request.head, RTM_NEWLINK, examine_link, state);
    return error == 0 ||
           failure_set(failure, "cannot ask about the link of %s: %s.", name, strerror(error));
}

/* A driver may reset its adapter a moment after the command that caused it has returned. */
static bool await_link(const char* name, int64_t steady_ns, int64_t timeout_ns, struct facts* facts,
                       struct failure* failure) {
    const int64_t start_ns = nanos_now(CLOCK_MONOTONIC);
    int64_t since_ns = start_ns;
    struct link_state before = {0};
    if (!read_link(name, &before, failure)) {
        return false;
    }
    for (struct link_state state = before;; before = state) {
        if (!read_link(name, &state, failure)) {
            return false;
        }
        const int64_t now_ns = nanos_now(CLOCK_MONOTONIC);
        if (!before.up || state.carrier_changes != before.carrier_changes) {
            since_ns = now_ns;
        }
        const bool steady = state.up && now_ns - since_ns >= steady_ns;
        if (steady || now_ns - start_ns >= timeout_ns) {
            const char* unless_steady = state.up ? "unsteady" : "down";
            facts_add(facts, "state", "%s", steady ? "up" : unless_steady);
            facts_add(facts, "carrier_changes", "%" PRIu32, state.carrier_changes);
            return true;
        }
        nanos_sleep_for(look_interval_ns);
    }
}

static void describe_address(const struct ifaddrs* entry, struct facts* facts) {
    union address own = {0};
    union address mask = {0};
    const bool ipv6 = entry->ifa_addr->sa_family == AF_INET6;
    memcpy(&own, entry->ifa_addr, ipv6 ? sizeof own.ipv6 : sizeof own.ipv4);
    memcpy(&mask, entry->ifa_netmask, ipv6 ? sizeof mask.ipv6 : sizeof mask.ipv4);
    int prefix = ipv6 ? 0 : __builtin_popcount(mask.ipv4.sin_addr.s_addr);
    for (size_t i = 0; ipv6 && i < sizeof mask.ipv6.sin6_addr.s6_addr; i++) {
        prefix += __builtin_popcount(mask.ipv6.sin6_addr.s6_addr[i]);
    }
    char text[INET6_ADDRSTRLEN] = "";
    inet_ntop(own.any.sa_family,
              ipv6 ? (const void*)&own.ipv6.sin6_addr : (const void*)&own.ipv4.sin_addr, text,
              sizeof text);
    facts_add(facts, "address", "%s %s/%d", entry->ifa_name, text, prefix);
}

static bool describe_addresses(const char* interface, struct facts* facts,
                               struct failure* failure) {
    struct ifaddrs* all = NULL;
    if (getifaddrs(&all) != 0) {
        return failure_set(failure, "cannot list the addresses: %s.", strerror(errno));
    }
    bool enabled = false;
    for (const struct ifaddrs* entry = all; entry != NULL; entry = entry->ifa_next) {
        enabled = enabled || (interface != NULL && strcmp(entry->ifa_name, interface) == 0 &&
                              (entry->ifa_flags & IFF_UP) != 0);
        if (entry->ifa_addr != NULL && entry->ifa_netmask != NULL &&
            (entry->ifa_addr->sa_family == AF_INET || entry->ifa_addr->sa_family == AF_INET6)) {
            describe_address(entry, facts);
        }
    }
    freeifaddrs(all);
    if (interface != NULL) {
        facts_add(facts, "enabled", "%s", enabled ? "yes" : "no");
    }
    return true;
}

static const struct usage usage = {
    .above = "Usage: takt-probe link [OPTION...]\n\n"
             "Prints a link's state (up, unsteady or down) and each address of the machine.\n"};

enum exit_status link_state_command(int argc, char** argv) {
    const char* interface = NULL;
    int64_t steady_ns = 0;
    int64_t timeout_ns = 0;
    const struct option_spec table[] = {
        {"interface", 'i', "NAME", "the link", .text = &interface},
        {"steady", 0, "TIME", "it is up once its carrier has not changed for so long",
         .duration_ns = &steady_ns, .max = 3600 * NS_PER_S},
        {"timeout", 0, "TIME", "wait at most so long for that (default 0s)",
         .duration_ns = &timeout_ns, .max = 3600 * NS_PER_S},
        {0}};
    struct failure failure;
    if (!options_parse(table, &usage, argc, argv, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    struct facts facts = {0};
    if ((interface != NULL && !await_link(interface, steady_ns, timeout_ns, &facts, &failure)) ||
        !describe_addresses(interface, &facts, &failure) || !facts_print(&facts, &failure)) {
        return failure_exit(&failure, STATUS_SYSTEM_FAILED);
    }
    return STATUS_DONE;
}

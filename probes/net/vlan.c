#include "net/vlan.h"

#include "base/options.h"
#include "net/netlink.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

struct search {
    int parent_index;
    int id;
    int priority;
    char found_name[IF_NAMESIZE];
    int found_pcp;
};

static bool holds(struct netlink_bytes value, const void* expected, size_t length) {
    return value.length == length && memcmp(value.data, expected, length) == 0;
}

static int mapped_pcp(struct netlink_bytes egress_map, int priority) {
    struct ifla_vlan_qos_mapping mapping;
    for (;;) {
        const struct netlink_bytes entry = netlink_take(&egress_map, IFLA_VLAN_QOS_MAPPING);
        if (entry.length != sizeof mapping) {
            return 0; /* as the kernel does for a priority that is not in the map */
        }
        memcpy(&mapping, entry.data, sizeof mapping);
        if (mapping.from == (uint32_t)priority) {
            return (int)mapping.to;
        }
    }
}

static void examine_link(struct netlink_bytes link, void* context) {
    struct search* search = context;
    const struct netlink_bytes name = netlink_find(link, IFLA_IFNAME);
    const struct netlink_bytes info = netlink_find(link, IFLA_LINKINFO);
    const struct netlink_bytes vlan = netlink_find(info, IFLA_INFO_DATA);
    const uint16_t id = (uint16_t)search->id;
    const uint16_t protocol = htons(ETHERTYPE_VLAN);

    if (holds(netlink_find(info, IFLA_INFO_KIND), "vlan", sizeof "vlan") &&
        holds(netlink_find(link, IFLA_LINK), &search->parent_index, sizeof search->parent_index) &&
        holds(netlink_find(vlan, IFLA_VLAN_ID), &id, sizeof id) &&
        holds(netlink_find(vlan, IFLA_VLAN_PROTOCOL), &protocol, sizeof protocol)) {
        snprintf(search->found_name, sizeof search->found_name, "%.*s", (int)name.length,
                 name.data);
        search->found_pcp = mapped_pcp(netlink_find(vlan, IFLA_VLAN_EGRESS_QOS), search->priority);
    }
}

bool vlan_find(const struct interface* parent, int id, int priority, int wanted_pcp,
               struct vlan* vlan, struct failure* failure) {
    struct search search = {.parent_index = parent->index, .id = id, .priority = priority};
    const struct {
        struct nlmsghdr head;
        struct ifinfomsg body;
    } request = {.head = {.nlmsg_len = sizeof request,
                          .nlmsg_type = RTM_GETLINK,
                          .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP}};
    const int error = netlink_ask(&request.head, RTM_NEWLINK, examine_link, &search);
    if (error != 0) {
        return failure_set(failure, "cannot list the VLAN devices: %s.", strerror(error));
    }

    if (search.found_name[0] == '\0') {
        return failure_set(failure,
                           "UDP on VLAN %d needs a VLAN device on %s, and there is none. Try `ip "
                           "link add link %s name vlan%d up type vlan id %d egress-qos-map %d:%d`, "
                           "and give it an address.",
                           id, parent->name, parent->name, id, id, priority,
                           wanted_pcp == OPTION_UNSET ? 0 : wanted_pcp);
    }
    if (wanted_pcp != OPTION_UNSET && wanted_pcp != search.found_pcp) {
        return failure_set(failure,
                           "%s gives priority %d the PCP %d, not %d. Try `ip link set %s type "
                           "vlan egress-qos-map %d:%d`.",
                           search.found_name, priority, search.found_pcp, wanted_pcp,
                           search.found_name, priority, wanted_pcp);
    }
    vlan->pcp = search.found_pcp;
    return interface_find(search.found_name, &vlan->device, failure);
}

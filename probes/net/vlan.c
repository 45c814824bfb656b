#include "net/vlan.h"

#include "base/options.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/rtnetlink.h>
#include <stdalign.h>
#include <string.h>
#include <unistd.h>

/* Netlink attributes that are still to be read, or the value of one. Empty if it is absent. */
struct bytes {
    const char* data;
    size_t length;
};

struct search {
    int parent_index;
    int id;
    int priority;
    char found_name[IF_NAMESIZE];
    int found_pcp;
};

/* Moves past the next attribute of that type, and returns its value. */
static struct bytes take_attribute(struct bytes* attributes, int type) {
    struct nlattr head;
    while (attributes->length >= sizeof head) {
        memcpy(&head, attributes->data, sizeof head);
        const size_t padded = ((size_t)head.nla_len + 3) / 4 * 4;
        if (head.nla_len < sizeof head || padded > attributes->length) {
            break;
        }
        const struct bytes value = {attributes->data + sizeof head, head.nla_len - sizeof head};
        *attributes = (struct bytes){attributes->data + padded, attributes->length - padded};
        if ((head.nla_type & NLA_TYPE_MASK) == type) {
            return value;
        }
    }
    return (struct bytes){"", 0};
}

static struct bytes attribute(struct bytes attributes, int type) {
    return take_attribute(&attributes, type);
}

static bool holds(struct bytes value, const void* expected, size_t length) {
    return value.length == length && memcmp(value.data, expected, length) == 0;
}

static int mapped_pcp(struct bytes egress_map, int priority) {
    struct ifla_vlan_qos_mapping mapping;
    for (;;) {
        const struct bytes entry = take_attribute(&egress_map, IFLA_VLAN_QOS_MAPPING);
        if (entry.length != sizeof mapping) {
            return 0; /* as the kernel does for a priority that is not in the map */
        }
        memcpy(&mapping, entry.data, sizeof mapping);
        if (mapping.from == (uint32_t)priority) {
            return (int)mapping.to;
        }
    }
}

static void examine_link(const struct nlmsghdr* message, struct search* search) {
    const size_t head_bytes = NLMSG_SPACE(sizeof(struct ifinfomsg));
    const struct bytes link = {(const char*)message + head_bytes, message->nlmsg_len - head_bytes};
    const struct bytes name = attribute(link, IFLA_IFNAME);
    const struct bytes info = attribute(link, IFLA_LINKINFO);
    const struct bytes vlan = attribute(info, IFLA_INFO_DATA);
    const uint16_t id = (uint16_t)search->id;
    const uint16_t protocol = htons(ETHERTYPE_VLAN);

    if (holds(attribute(info, IFLA_INFO_KIND), "vlan", sizeof "vlan") &&
        holds(attribute(link, IFLA_LINK), &search->parent_index, sizeof search->parent_index) &&
        holds(attribute(vlan, IFLA_VLAN_ID), &id, sizeof id) &&
        holds(attribute(vlan, IFLA_VLAN_PROTOCOL), &protocol, sizeof protocol) &&
        name.length <= sizeof search->found_name) {
        memcpy(search->found_name, name.data, name.length);
        search->found_pcp = mapped_pcp(attribute(vlan, IFLA_VLAN_EGRESS_QOS), search->priority);
    }
}

/* Returns 0 or an errno. */
static int examine_links(int fd, struct search* search) {
    const struct {
        struct nlmsghdr head;
        struct ifinfomsg body;
    } request = {.head = {.nlmsg_len = sizeof request,
                          .nlmsg_type = RTM_GETLINK,
                          .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP}};
    if (send(fd, &request, sizeof request, 0) < 0) {
        return errno;
    }
    for (;;) {
        alignas(struct nlmsghdr) char reply[32768];
        const ssize_t length = recv(fd, reply, sizeof reply, 0);
        if (length < 0) {
            return errno;
        }
        for (size_t at = 0; at < (size_t)length;) {
            const struct nlmsghdr* message = (const struct nlmsghdr*)(reply + at);
            if (message->nlmsg_type != RTM_NEWLINK) {
                return message->nlmsg_type == NLMSG_DONE ? 0 : EPROTO;
            }
            examine_link(message, search);
            at += NLMSG_ALIGN(message->nlmsg_len);
        }
    }
}

bool vlan_find(const struct interface* parent, int id, int priority, int wanted_pcp,
               struct vlan* vlan, struct failure* failure) {
    struct search search = {.parent_index = parent->index, .id = id, .priority = priority};
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    if (fd < 0) {
        return failure_set(failure, "cannot open a netlink socket: %s.", strerror(errno));
    }
    const int error = examine_links(fd, &search);
    close(fd);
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

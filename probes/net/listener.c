#include "net/listener.h"

#include "net/backlog.h"
#include "net/interface.h"
#include "net/sockopt.h"
#include "net/stamps.h"
#include "net/warmup.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <string.h>
#include <unistd.h>

enum { CONTROL_BYTES = 256, WAIT_MS = 100 };

bool listener_resolve(struct listener_config* config, bool vlan, struct failure* failure) {
    struct interface_needs needs = {.vlan = vlan, .hardware_stamps = config->hardware_stamps};
    if (config->address_text == NULL) {
        config->address.any.sa_family = AF_PACKET;
    } else if (!address_parse_udp(config->address_text, &config->address, failure)) {
        return false;
    } else if (address_needs_interface(&config->address)) {
        needs.address = config->address_text;
    }
    return interface_check_named(config->interface, needs, failure);
}

static bool is_ethernet(const struct listener* listener) {
    return listener->config->address.any.sa_family == AF_PACKET;
}

/* Bound to our EtherType, a socket gets no outgoing frames, and gets tagged ones untagged. */
static bool bind_ethernet(int fd, const struct interface* interface, struct failure* failure) {
    const union address address = {.ethernet = {.sll_family = AF_PACKET,
                                                .sll_protocol = htons(TAKT_FRAME_ETHERTYPE),
                                                .sll_ifindex = interface->index}};
    /* Or the NIC filters out other addresses and unknown VLANs. It ends with the socket. */
    const struct packet_mreq everything = {.mr_ifindex = interface->index,
                                           .mr_type = PACKET_MR_PROMISC};
    if ((interface->index != 0 &&
         setsockopt(fd, SOL_PACKET, PACKET_ADD_MEMBERSHIP, &everything, sizeof everything) != 0) ||
        bind(fd, &address.any, address_length(&address)) != 0) {
        return failure_set(failure, "cannot listen for raw Ethernet: %s.", strerror(errno));
    }
    return true;
}

static bool join_group(int fd, const union address* group, const struct interface* interface,
                       struct failure* failure) {
    struct group_req request = {.gr_interface = (uint32_t)interface->index};
    memcpy(&request.gr_group, group, address_length(group));
    if (setsockopt(fd, group->any.sa_family == AF_INET6 ? SOL_IPV6 : SOL_IP, MCAST_JOIN_GROUP,
                   &request, sizeof request) != 0) {
        return failure_set(failure, "cannot join the multicast group on %s: %s. See `ip maddr`.",
                           interface->name, strerror(errno));
    }
    return true;
}

static bool bind_udp(int fd, const struct listener_config* config,
                     const struct interface* interface, struct failure* failure) {
    const union address* address = &config->address;
    /* An ordinary address needs no more, and may be a VLAN device's on top of the interface. */
    const bool tied = config->vlan_device != NULL ||
                      (config->interface != NULL &&
                       (address_needs_interface(address) || address_is_wildcard(address) ||
                        address_is_broadcast(address)));
    if (tied && !sockopt_bind_to_device(fd, interface->name, failure)) {
        return false;
    }
    if (bind(fd, &address->any, address_length(address)) != 0) {
        const char* remedy = "Use an address of this device: see `ip address`.";
        if (errno == EADDRINUSE) {
            remedy = "`ss -ulpn` shows what has the port; or choose another.";
        } else if (errno == EACCES) {
            remedy = "A port below 1024 needs root.";
        }
        return failure_set(failure, "cannot listen on %s: %s. %s", config->address_text,
                           strerror(errno), remedy);
    }
    return !address_is_multicast(address) || join_group(fd, address, interface, failure);
}

static bool enable_stamps(struct listener* listener, struct facts* facts, struct failure* failure) {
    const struct listener_config* config = listener->config;
    facts_add(facts, "stamps", "%s", config->hardware_stamps ? "hardware" : "software");
    if (!sockopt_enable_receive_stamps(listener->fd, config->hardware_stamps, failure)) {
        return false;
    }
    return config->hardware_stamps ? hwstamps_enable(&listener->hardware, config->interface,
                                                     HWSTAMPS_RECEIVE, facts, failure)
                                   : warmup_await_stamps(facts, failure);
}

bool listener_open(struct listener* listener, const struct listener_config* config,
                   struct facts* facts, struct failure* failure) {
    *listener = (struct listener){.config = config, .fd = -1};
    const bool raw = is_ethernet(listener);
    facts_add(facts, "transport", "%s", raw ? "ethernet" : "udp");
    if (!raw) {
        facts_add(facts, "address", "%s", config->address_text);
    }
    struct interface interface = {0};
    if (config->interface != NULL) {
        if (!interface_find(config->interface, &interface, failure)) {
            return false;
        }
        facts_add(facts, "interface", "%s", interface.name);
    }
    if (config->vlan_device != NULL && !interface_find(config->vlan_device, &interface, failure)) {
        return false;
    }
    listener->fd = socket(config->address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (listener->fd < 0) {
        return failure_set(failure, "cannot open a %s socket: %s.%s", raw ? "raw Ethernet" : "UDP",
                           strerror(errno),
                           raw ? " It needs root or CAP_NET_RAW; --udp does not." : "");
    }
    backlog_enlarge(listener->fd, facts);
    /* It receives nothing until it is bound, so no frame comes ahead of the timestamps. */
    return (config->unstamped || enable_stamps(listener, facts, failure)) &&
           (raw ? bind_ethernet(listener->fd, &interface, failure)
                : bind_udp(listener->fd, config, &interface, failure));
}

void listener_close(struct listener* listener) {
    hwstamps_restore(&listener->hardware);
    if (listener->fd >= 0) {
        close(listener->fd);
        listener->fd = -1;
    }
}

bool listener_next(const struct listener* listener, struct arrival* arrival) {
    alignas(struct cmsghdr) char control[CONTROL_BYTES];
    struct iovec data = {.iov_base = arrival->payload, .iov_len = sizeof arrival->payload};
    struct msghdr message = {.msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ssize_t length = recvmsg(listener->fd, &message, MSG_DONTWAIT);
    if (length < 0 && errno == ENETDOWN) {
        /* Said once when the link is set down, ahead of the frames that are queued. */
        length = recvmsg(listener->fd, &message, MSG_DONTWAIT);
    }
    if (length < 0) {
        return false;
    }
    const struct stamps stamps = stamps_read(&message);
    arrival->length = (size_t)length;
    arrival->time_ns = listener->config->hardware_stamps ? stamps.hardware_ns : stamps.software_ns;
    return true;
}

void listener_wait(const struct listener* listener) {
    struct pollfd frames = {.fd = listener->fd, .events = POLLIN};
    poll(&frames, 1, WAIT_MS);
}

int64_t listener_drops(const struct listener* listener) {
    return backlog_drops(listener->fd, is_ethernet(listener));
}

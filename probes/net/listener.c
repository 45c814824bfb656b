#include "net/listener.h"

#include "net/interface.h"
#include "net/sockopt.h"
#include "net/stamps.h"
#include "net/warmup.h"
#include "wire/record.h"

#include <errno.h>
#include <linux/sock_diag.h>
#include <poll.h>
#include <stdalign.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 8 << 20, CONTROL_BYTES = 256, WAIT_MS = 100 };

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
    if (config->interface != NULL &&
        (address_needs_interface(address) || address_is_wildcard(address)) &&
        !sockopt_bind_to_device(fd, config->interface, failure)) {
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

/* Without CAP_NET_ADMIN the kernel grants no more than net.core.rmem_max. */
static void enlarge_buffer(int fd, struct facts* facts) {
    int bytes = BUFFER_BYTES;
    socklen_t length = sizeof bytes;
    if (setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, length) != 0) {
        setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &bytes, length);
    }
    if (getsockopt(fd, SOL_SOCKET, SO_RCVBUF, &bytes, &length) == 0) {
        facts_add(facts, "receive_buffer_bytes", "%d", bytes);
    }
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
    listener->fd = socket(config->address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (listener->fd < 0) {
        return failure_set(failure, "cannot open a %s socket: %s.%s", raw ? "raw Ethernet" : "UDP",
                           strerror(errno),
                           raw ? " It needs root or CAP_NET_RAW; --udp does not." : "");
    }
    enlarge_buffer(listener->fd, facts);
    /* It receives nothing until it is bound, so no frame comes ahead of the stamps. */
    return enable_stamps(listener, facts, failure) &&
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
    /* PACKET_STATISTICS gives two counts, of frames and of drops, and resets them. */
    enum { PACKET_DROPS = 1 };
    const bool raw = is_ethernet(listener);
    const size_t at = raw ? (size_t)PACKET_DROPS : (size_t)SK_MEMINFO_DROPS;
    uint32_t counts[SK_MEMINFO_VARS] = {0};
    socklen_t length = sizeof counts;
    if (getsockopt(listener->fd, raw ? SOL_PACKET : SOL_SOCKET,
                   raw ? PACKET_STATISTICS : SO_MEMINFO, counts, &length) != 0 ||
        length <= at * sizeof *counts) {
        return TAKT_SAMPLE_MISSING;
    }
    return counts[at];
}

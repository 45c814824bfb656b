#include "net/channel.h"

#include "base/options.h"
#include "net/backlog.h"
#include "net/hwstamps.h"
#include "net/interface.h"
#include "net/sockopt.h"
#include "net/vlan.h"
#include "net/warmup.h"
#include "wire/frame.h"

#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    VLAN_TAG_BYTES = 4,
    VLAN_PCP_SHIFT = 13,
    UDP_IPV4_HEADER_BYTES = 28,
    UDP_IPV6_HEADER_BYTES = 48
};

struct channel {
    int fd;
    bool txtime;
    struct hwstamps hardware;
    struct hwstamps reply_hardware;
    union address destination;
    size_t header_bytes;
    size_t payload_bytes;
    uint8_t frame[ETH_HLEN + VLAN_TAG_BYTES + CHANNEL_MAX_PAYLOAD_BYTES];
};

static bool check_size(const struct channel* channel, int mtu, int header_bytes,
                       struct facts* facts, struct failure* failure) {
    const int largest = mtu - header_bytes < CHANNEL_MAX_PAYLOAD_BYTES ? mtu - header_bytes
                                                                       : CHANNEL_MAX_PAYLOAD_BYTES;
    if (channel->payload_bytes > (size_t)largest) {
        return failure_set(failure,
                           "a payload of %zu bytes does not fit one frame, as the MTU is %d. Use "
                           "at most %d bytes%s.",
                           channel->payload_bytes, mtu, largest,
                           mtu < UINT16_MAX ? ", or raise the MTU" : "");
    }
    facts_add(facts, "mtu", "%d", mtu);
    facts_add(facts, "payload_bytes", "%zu", channel->payload_bytes);
    return true;
}

static void append_header(struct channel* channel, const void* bytes, size_t length) {
    memcpy(channel->frame + channel->header_bytes, bytes, length);
    channel->header_bytes += length;
}

static bool open_ethernet(struct channel* channel, const struct channel_config* config,
                          const struct interface* interface, struct facts* facts,
                          struct failure* failure) {
    if (!interface->is_ethernet) {
        return failure_set(failure, "%s is not an Ethernet interface. Try --udp.", interface->name);
    }
    /* Protocol 0: the socket receives nothing, so only its error queue uses its buffer. */
    channel->fd = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
    if (channel->fd < 0) {
        return failure_set(failure,
                           "cannot open a raw Ethernet socket: %s. It needs root or CAP_NET_RAW; "
                           "--udp does not.",
                           strerror(errno));
    }
    struct sockaddr_ll* to = &channel->destination.ethernet;
    const uint16_t ethertype = htons(TAKT_FRAME_ETHERTYPE);
    to->sll_ifindex = interface->index;
    to->sll_protocol = ethertype;
    append_header(channel, to->sll_addr, ETH_ALEN);
    append_header(channel, interface->mac, ETH_ALEN);
    if (config->vlan != OPTION_UNSET) {
        const int pcp = config->pcp == OPTION_UNSET ? 0 : (int)config->pcp;
        const uint16_t tag[] = {htons(ETHERTYPE_VLAN),
                                htons((uint16_t)(pcp << VLAN_PCP_SHIFT | config->vlan))};
        append_header(channel, tag, sizeof tag);
        to->sll_protocol = tag[0];
        facts_add(facts, "pcp", "%d", pcp);
    }
    append_header(channel, &ethertype, sizeof ethertype);
    return check_size(channel, interface->mtu, 0, facts, failure);
}

static bool open_udp_socket(int* fd, int family, const char* device, struct failure* failure) {
    const int on = 1;
    *fd = socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (*fd < 0 || setsockopt(*fd, SOL_SOCKET, SO_BROADCAST, &on, sizeof on) != 0) {
        failure_set(failure, "cannot open a UDP socket: %s.", strerror(errno));
        return false;
    }
    return device == NULL || sockopt_bind_to_device(*fd, device, failure);
}

/* On a socket of its own: a connected one fails its next send whenever nobody listens. */
static bool check_route(const struct channel* channel, const char* device, struct facts* facts,
                        struct failure* failure) {
    const union address* to = &channel->destination;
    const bool ipv6 = to->any.sa_family == AF_INET6;
    int fd = -1;
    int mtu = 0;
    socklen_t length = sizeof mtu;
    bool routed = open_udp_socket(&fd, to->any.sa_family, device, failure);
    if (routed &&
        (connect(fd, &to->any, address_length(to)) != 0 ||
         getsockopt(fd, ipv6 ? SOL_IPV6 : SOL_IP, ipv6 ? IPV6_MTU : IP_MTU, &mtu, &length) != 0)) {
        routed = failure_set(failure,
                             "cannot reach the destination: %s. Check `ip address` and `ip route`.",
                             strerror(errno));
    }
    if (fd >= 0) {
        close(fd);
    }
    return routed && check_size(channel, mtu, ipv6 ? UDP_IPV6_HEADER_BYTES : UDP_IPV4_HEADER_BYTES,
                                facts, failure);
}

/* Returns the port, or 0. */
static uint16_t bind_free_port(int fd, int family) {
    union address own = {.ipv6 = {.sin6_family = (sa_family_t)family}};
    socklen_t length = address_length(&own);
    return bind(fd, &own.any, length) == 0 && getsockname(fd, &own.any, &length) == 0
               ? address_port(&own)
               : 0;
}

static bool open_for_replies(struct channel* channel, const char* device, struct facts* facts,
                             struct failure* failure) {
    const int family = channel->destination.any.sa_family;
    uint16_t port = bind_free_port(channel->fd, family);
    /* On the destination's port, it would hear its own requests and take them for replies. */
    if (port == address_port(&channel->destination)) {
        const int unlucky = channel->fd;
        const bool opened = open_udp_socket(&channel->fd, family, device, failure);
        port = opened ? bind_free_port(channel->fd, family) : 0;
        close(unlucky);
    }
    if (port == 0) {
        return failure_set(failure,
                           "cannot get a port for the replies: %s. See "
                           "net.ipv4.ip_local_port_range.",
                           strerror(errno));
    }
    facts_add(facts, "source_port", "%u", port);
    backlog_enlarge(channel->fd, facts);
    return sockopt_enable_icmp_errors(channel->fd, family == AF_INET6, failure);
}

static bool open_udp(struct channel* channel, const struct channel_config* config,
                     const struct interface* interface, struct facts* facts,
                     struct failure* failure) {
    const char* device = config->interface;
    struct vlan vlan;
    if (config->vlan != OPTION_UNSET) {
        if (!vlan_find(interface, (int)config->vlan, (int)config->priority, (int)config->pcp, &vlan,
                       failure)) {
            return false;
        }
        device = vlan.device.name;
        facts_add(facts, "vlan_device", "%s", device);
        facts_add(facts, "pcp", "%d", vlan.pcp);
    }
    const int family = channel->destination.any.sa_family;
    if (!check_route(channel, device, facts, failure) ||
        !open_udp_socket(&channel->fd, family, device, failure) ||
        (config->replies && !open_for_replies(channel, device, facts, failure))) {
        return false;
    }
    if (config->dscp == OPTION_UNSET) {
        return true;
    }
    facts_add(facts, "dscp", "%d", (int)config->dscp);
    return sockopt_set_dscp(channel->fd, family == AF_INET6, (int)config->dscp, failure);
}

bool channel_numbers_stamps(const struct channel_config* config) {
    return config->txtime && config->hardware_stamps;
}

static bool enable_stamps(struct channel* channel, const struct channel_config* config,
                          struct facts* facts, struct failure* failure) {
    const int extras = (config->hardware_stamps ? SOCKOPT_STAMPS_HARDWARE : 0) |
                       (config->stage_stamps ? SOCKOPT_STAMPS_STAGES : 0) |
                       (config->replies ? SOCKOPT_STAMPS_REPLIES : 0) |
                       (channel_numbers_stamps(config) ? SOCKOPT_STAMPS_NUMBERED : 0);
    if (!sockopt_enable_transmit_stamps(channel->fd, extras, failure) ||
        (config->hardware_stamps && !hwstamps_enable(&channel->hardware, config->interface,
                                                     HWSTAMPS_TRANSMIT, facts, failure))) {
        return false;
    }
    if (!config->replies) {
        return true;
    }
    struct facts said_already = {0};
    return (!config->hardware_stamps ||
            hwstamps_enable(&channel->reply_hardware, config->interface, HWSTAMPS_RECEIVE,
                            &said_already, failure)) &&
           warmup_await_stamps(facts, failure);
}

static bool set_up(struct channel* channel, const struct channel_config* config,
                   struct facts* facts, struct failure* failure) {
    const bool raw = config->destination.any.sa_family == AF_PACKET;
    facts_add(facts, "transport", "%s", raw ? "ethernet" : "udp");
    struct interface interface = {0};
    if (config->interface != NULL) {
        if (!interface_find(config->interface, &interface, failure)) {
            return false;
        }
        facts_add(facts, "interface", "%s", interface.name);
    }
    if (config->vlan != OPTION_UNSET) {
        facts_add(facts, "vlan", "%d", (int)config->vlan);
    }
    /* The priority comes after the DSCP, which would overwrite it. */
    if (!(raw ? open_ethernet : open_udp)(channel, config, &interface, facts, failure) ||
        !sockopt_set_priority(channel->fd, (int)config->priority, failure)) {
        return false;
    }
    facts_add(facts, "priority", "%d", (int)config->priority);
    return (!config->txtime || sockopt_enable_txtime(channel->fd, failure)) &&
           (!config->stamps || enable_stamps(channel, config, facts, failure));
}

struct channel* channel_open(const struct channel_config* config, struct facts* facts,
                             struct failure* failure) {
    struct channel* channel = malloc(sizeof *channel);
    if (channel == NULL) {
        failure_set(failure, "there is not enough memory for a frame.");
        return NULL;
    }
    *channel = (struct channel){.fd = -1,
                                .txtime = config->txtime,
                                .destination = config->destination,
                                .payload_bytes = (size_t)config->payload_bytes};
    if (!set_up(channel, config, facts, failure)) {
        channel_close(channel);
        return NULL;
    }
    return channel;
}

void channel_close(struct channel* channel) {
    hwstamps_restore(&channel->reply_hardware);
    hwstamps_restore(&channel->hardware);
    if (channel->fd >= 0) {
        close(channel->fd);
    }
    free(channel);
}

int channel_fd(const struct channel* channel) {
    return channel->fd;
}

uint8_t* channel_payload(struct channel* channel) {
    return channel->frame + channel->header_bytes;
}

int channel_send(struct channel* channel, int64_t launch_tai_ns) {
    struct iovec data = {.iov_base = channel->frame,
                         .iov_len = channel->header_bytes + channel->payload_bytes};
    struct msghdr message = {.msg_name = &channel->destination,
                             .msg_namelen = address_length(&channel->destination),
                             .msg_iov = &data,
                             .msg_iovlen = 1};
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof launch_tai_ns)] = {0};
    if (channel->txtime) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr* part = (struct cmsghdr*)control;
        part->cmsg_level = SOL_SOCKET;
        part->cmsg_type = SCM_TXTIME;
        part->cmsg_len = CMSG_LEN(sizeof launch_tai_ns);
        memcpy(CMSG_DATA(part), &launch_tai_ns, sizeof launch_tai_ns);
    }
    return sendmsg(channel->fd, &message, MSG_DONTWAIT) < 0 ? errno : 0;
}

bool channel_error_may_be_icmp(int error) {
    return error == ECONNREFUSED || error == EHOSTUNREACH || error == ENETUNREACH ||
           error == EHOSTDOWN || error == ENONET || error == EACCES || error == EMSGSIZE ||
           error == ENOPROTOOPT || error == EPROTO || error == EOPNOTSUPP;
}

/* A socket that sends frames of one size to one destination, over UDP or raw Ethernet. */
#ifndef TAKT_NET_CHANNEL_H
#define TAKT_NET_CHANNEL_H

#include "base/facts.h"
#include "base/failure.h"
#include "net/address.h"

#include <stdint.h>

/* What UDP carries over IPv6. Over IPv4 it is 20 bytes less. */
enum { CHANNEL_MAX_PAYLOAD_BYTES = 65527 };

struct channel_config {
    union address destination;
    const char* interface; /* may be NULL for UDP without a VLAN */
    int64_t payload_bytes;
    int64_t priority;
    int64_t vlan; /* or OPTION_UNSET */
    int64_t pcp;  /* or OPTION_UNSET */
    int64_t dscp; /* or OPTION_UNSET */
    bool txtime;
    /* UDP only: it also receives, with the same kinds of timestamps, and ICMP errors. */
    bool replies;
    bool stamps;
    /* These two need `stamps`, and the first an interface. */
    bool hardware_stamps;
    bool stage_stamps;
};

struct channel;

/* Its timestamps come without their frames, and need net/tickets.h. */
bool channel_numbers_stamps(const struct channel_config* config);

/* Fails if a setting does not take effect, or the payload does not fit one frame. Adds transport,
 * interface, vlan, pcp, vlan_device, mtu, payload_bytes, dscp, priority, phc,
 * receive_buffer_bytes and stamps_confirmed, where they apply. */
struct channel* channel_open(const struct channel_config* config, struct facts* facts,
                             struct failure* failure);
void channel_close(struct channel* channel);

int channel_fd(const struct channel* channel);

/* The next frame's payload, to be filled in. All zeros at first. */
uint8_t* channel_payload(struct channel* channel);

/* Never waits. Returns 0 or an errno. The launch time counts only on a txtime channel. */
int channel_send(struct channel* channel, int64_t launch_tai_ns);

/* On a channel for replies, an ICMP error about an earlier frame fails the next send or receive.
 * Whether this errno can be such an error. */
bool channel_error_may_be_icmp(int error);

#endif

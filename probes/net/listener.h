/* A socket that receives frames with the kernel's timestamps, over UDP or raw Ethernet. */
#ifndef TAKT_NET_LISTENER_H
#define TAKT_NET_LISTENER_H

#include "net/address.h"
#include "net/hwstamps.h"
#include "wire/frame.h"

#include <stdint.h>

struct listener_config {
    union address address; /* for Ethernet, only the family */
    const char* address_text;
    const char* interface;   /* may be NULL, unless the address or the timestamps need one */
    const char* vlan_device; /* on the interface, and then the only one heard; or NULL */
    bool unstamped;
    bool hardware_stamps;
};

struct listener {
    const struct listener_config* config;
    int fd;
    struct hwstamps hardware;
};

struct arrival {
    uint8_t payload[TAKT_FRAME_HEADER_BYTES]; /* its start */
    size_t length;
    int64_t time_ns; /* or TAKT_SAMPLE_MISSING */
};

/* Reads `address_text`, which is NULL for Ethernet, and checks that there is an interface if the
 * address, the timestamps or a VLAN need one. */
bool listener_resolve(struct listener_config* config, bool vlan, struct failure* failure);

/* Returns once frames are being received and timestamped. Adds transport, address, interface,
 * `stamps` and receive_buffer_bytes, where they apply. Close it even after a failure. */
bool listener_open(struct listener* listener, const struct listener_config* config,
                   struct facts* facts, struct failure* failure);
void listener_close(struct listener* listener);

/* Takes the next frame, or returns false if there is none. Never waits. */
bool listener_next(const struct listener* listener, struct arrival* arrival);

/* Returns when a frame or a signal comes, and after a fraction of a second at the latest. */
void listener_wait(const struct listener* listener);

/* How many frames the socket had no room for, or TAKT_SAMPLE_MISSING. Ask only once. */
int64_t listener_drops(const struct listener* listener);

#endif

/* A network interface, as the kernel describes it. */
#ifndef TAKT_NET_INTERFACE_H
#define TAKT_NET_INTERFACE_H

#include "base/failure.h"

#include <net/ethernet.h>
#include <net/if.h>
#include <stdint.h>

struct interface {
    char name[IF_NAMESIZE];
    int index;
    int mtu;
    bool is_ethernet;
    uint8_t mac[ETH_ALEN];
};

/* What on a command line cannot do without --interface. */
struct interface_needs {
    const char* address; /* as typed, if it could be on any link; else NULL */
    bool vlan;
    bool hardware_stamps;
};

/* Fails if the name is NULL and something needs one. */
bool interface_check_named(const char* name, struct interface_needs needs, struct failure* failure);

/* Fails unless it is up and has a carrier, without which the kernel discards frames silently. */
bool interface_find(const char* name, struct interface* interface, struct failure* failure);

#endif

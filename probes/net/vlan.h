/* The kernel's VLAN devices, which put the tag on UDP frames. */
#ifndef TAKT_NET_VLAN_H
#define TAKT_NET_VLAN_H

#include "base/failure.h"
#include "net/interface.h"

struct vlan {
    struct interface device;
    int pcp; /* what the device's egress map makes of the socket priority */
};

/* Finds the device for that id on the parent. If there is none, the failure says how to make one
 * that maps the priority to the wanted PCP. With a wanted PCP of OPTION_UNSET, any will do. */
bool vlan_find(const struct interface* parent, int id, int priority, int wanted_pcp,
               struct vlan* vlan, struct failure* failure);

#endif

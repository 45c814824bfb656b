#include "trace/qdisc_drops.h"

#include "net/netlink.h"

#include <linux/pkt_sched.h>
#include <string.h>

static void read_drops(struct netlink_bytes qdisc, void* drops) {
    const struct netlink_bytes value = netlink_find(qdisc, TCA_STATS);
    struct tc_stats stats;
    if (value.length >= sizeof stats) {
        memcpy(&stats, value.data, sizeof stats);
        *(int64_t*)drops = stats.drops;
    }
}

int64_t qdisc_drops(int interface_index) {
    /* The kernel answers a request for one qdisc only if it is to be echoed. */
    const struct {
        struct nlmsghdr head;
        struct tcmsg qdisc;
    } request = {{.nlmsg_len = sizeof request,
                  .nlmsg_type = RTM_GETQDISC,
                  .nlmsg_flags = NLM_F_REQUEST | NLM_F_ECHO},
                 {.tcm_ifindex = interface_index, .tcm_parent = TC_H_ROOT}};
    int64_t drops = -1;
    netlink_ask(&request.head, RTM_NEWQDISC, read_drops, &drops);
    return drops;
}

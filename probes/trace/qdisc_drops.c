#include "trace/qdisc_drops.h"

#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <stdalign.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int64_t drops_in(const char* attributes, size_t length) {
    struct rtattr head;
    struct tc_stats stats;
    for (size_t at = 0; at + sizeof head + sizeof stats <= length; at += RTA_ALIGN(head.rta_len)) {
        memcpy(&head, attributes + at, sizeof head);
        if (head.rta_type == TCA_STATS) {
            memcpy(&stats, attributes + at + sizeof head, sizeof stats);
            return stats.drops;
        }
        if (head.rta_len == 0) {
            break;
        }
    }
    return -1;
}

int64_t qdisc_drops(const char* interface) {
    /* The kernel answers a request for one qdisc only if it is to be echoed. */
    const struct {
        struct nlmsghdr head;
        struct tcmsg qdisc;
    } request = {{.nlmsg_len = sizeof request,
                  .nlmsg_type = RTM_GETQDISC,
                  .nlmsg_flags = NLM_F_REQUEST | NLM_F_ECHO},
                 {.tcm_ifindex = (int)if_nametoindex(interface), .tcm_parent = TC_H_ROOT}};
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    if (fd < 0) {
        return -1;
    }
    char reply[8192];
    const ssize_t length = send(fd, &request, sizeof request, 0) > 0
                               ? recv(fd, reply, sizeof reply, MSG_DONTWAIT)
                               : -1;
    close(fd);
    struct nlmsghdr head = {0};
    if (length > (ssize_t)sizeof request) {
        memcpy(&head, reply, sizeof head);
    }
    return head.nlmsg_type == RTM_NEWQDISC
               ? drops_in(reply + sizeof request, (size_t)length - sizeof request)
               : -1;
}

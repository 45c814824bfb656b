#include "echo/loop.h"

#include "base/nanos.h"
#include "base/stop.h"
#include "net/address.h"
#include "net/payload.h"

#include <errno.h>
#include <stdalign.h>
#include <string.h>

enum { DATAGRAM_BYTES = 1 << 16, CONTROL_BYTES = 128 };

/* Turns the report of a request's destination into the choice of its reply's source. */
static void choose_source(struct msghdr* message) {
    struct cmsghdr* chosen = NULL;
    for (struct cmsghdr* part = CMSG_FIRSTHDR(message); part != NULL;
         part = CMSG_NXTHDR(message, part)) {
        if (part->cmsg_level == SOL_IP && part->cmsg_type == IP_PKTINFO) {
            /* ipi_spec_dst is the address asked, or after a broadcast one of the interface's. */
            struct in_pktinfo info;
            memcpy(&info, CMSG_DATA(part), sizeof info);
            info.ipi_ifindex = 0;
            memcpy(CMSG_DATA(part), &info, sizeof info);
            chosen = part;
        } else if (part->cmsg_level == SOL_IPV6 && part->cmsg_type == IPV6_PKTINFO) {
            struct in6_pktinfo info;
            memcpy(&info, CMSG_DATA(part), sizeof info);
            if (!IN6_IS_ADDR_MULTICAST(&info.ipi6_addr) && !IN6_IS_ADDR_V4MAPPED(&info.ipi6_addr)) {
                info.ipi6_ifindex = IN6_IS_ADDR_LINKLOCAL(&info.ipi6_addr) ? info.ipi6_ifindex : 0;
                memcpy(CMSG_DATA(part), &info, sizeof info);
                chosen = part;
            }
        }
    }
    message->msg_control = chosen;
    message->msg_controllen = chosen != NULL ? chosen->cmsg_len : 0;
}

static void serve_one(int fd, struct echo_totals* totals) {
    static uint8_t payload[DATAGRAM_BYTES];
    alignas(struct cmsghdr) char control[CONTROL_BYTES];
    union address client = {.any = {.sa_family = AF_UNSPEC}};
    struct iovec data = {.iov_base = payload, .iov_len = sizeof payload};
    struct msghdr message = {.msg_name = &client,
                             .msg_namelen = sizeof client,
                             .msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t length = recvmsg(fd, &message, 0);
    const int64_t received_ns = nanos_now(CLOCK_TAI);
    /* A socket that was shut gives no sender, unlike an empty datagram. */
    if (length < 0 || client.any.sa_family == AF_UNSPEC) {
        return;
    }
    data.iov_len = (size_t)length;
    if (!payload_is_request(payload, data.iov_len)) {
        totals->foreign++;
        return;
    }
    choose_source(&message);
    payload_make_reply(payload, data.iov_len,
                       (struct echo_times){received_ns, nanos_now(CLOCK_TAI)});
    if (sendmsg(fd, &message, MSG_DONTWAIT) < 0) {
        totals->last_refusal = errno;
    } else {
        totals->replied++;
    }
    totals->requests++;
}

struct echo_totals echo_loop_run(int fd, int64_t count) {
    struct echo_totals totals = {0};
    stop_shuts_socket(fd);
    while (totals.requests != count && !stop_requested()) {
        serve_one(fd, &totals);
    }
    stop_shuts_socket(-1);
    return totals;
}

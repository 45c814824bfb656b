#include "net/errqueue.h"

#include "net/stamps.h"

#include <time.h> /* before linux/errqueue.h, which needs struct timespec */

#include <linux/errqueue.h>
#include <netinet/in.h>
#include <netpacket/packet.h>
#include <stdalign.h>
#include <string.h>
#include <sys/socket.h>

/* Enough for our header behind a tunnel's. The rest of the frame is cut off. */
enum { FRAME_START_BYTES = 256, CONTROL_BYTES = 256 };

static bool is_extended_error(const struct cmsghdr* part) {
    return (part->cmsg_level == SOL_IP && part->cmsg_type == IP_RECVERR) ||
           (part->cmsg_level == SOL_IPV6 && part->cmsg_type == IPV6_RECVERR) ||
           (part->cmsg_level == SOL_PACKET && part->cmsg_type == PACKET_TX_TIMESTAMP);
}

static bool read_control(struct msghdr* message, struct report* report, uint32_t* number) {
    struct sock_extended_err error = {.ee_origin = SO_EE_ORIGIN_NONE};
    for (struct cmsghdr* part = CMSG_FIRSTHDR(message); part != NULL;
         part = CMSG_NXTHDR(message, part)) {
        if (is_extended_error(part)) {
            memcpy(&error, CMSG_DATA(part), sizeof error);
        }
    }
    if (error.ee_origin == SO_EE_ORIGIN_ICMP || error.ee_origin == SO_EE_ORIGIN_ICMP6) {
        *report = (struct report){.kind = REPORT_ICMP, .error = (int)error.ee_errno};
        return true;
    }
    if (error.ee_origin == SO_EE_ORIGIN_TXTIME) {
        report->kind = REPORT_DROP;
        report->reason =
            error.ee_code == SO_EE_CODE_TXTIME_MISSED ? TAKT_DROP_MISSED : TAKT_DROP_INVALID_PARAM;
        report->error = (int)error.ee_errno;
        return true;
    }
    *number = error.ee_data;
    const struct stamps stamps = stamps_read(message);
    if (stamps.hardware_ns != TAKT_SAMPLE_MISSING) {
        report->kind = REPORT_HARDWARE;
        report->time_ns = stamps.hardware_ns;
    } else {
        report->kind = error.ee_info == SCM_TSTAMP_SCHED ? REPORT_QUEUED : REPORT_STAMP;
        report->time_ns = stamps.software_ns;
    }
    return error.ee_origin == SO_EE_ORIGIN_TIMESTAMPING && report->time_ns != TAKT_SAMPLE_MISSING;
}

static bool find_by_ticket(struct tickets* tickets, uint32_t number, struct report* report) {
    if (report->kind == REPORT_QUEUED) {
        tickets_note_queued(tickets, number, report->time_ns);
    }
    return tickets_find(tickets, number, &report->cycle);
}

bool errqueue_next(int fd, const struct stream* stream, struct tickets* tickets,
                   struct report* report) {
    for (;;) {
        uint8_t frame[FRAME_START_BYTES];
        alignas(struct cmsghdr) char control[CONTROL_BYTES];
        struct iovec data = {.iov_base = frame, .iov_len = sizeof frame};
        struct msghdr message = {.msg_iov = &data,
                                 .msg_iovlen = 1,
                                 .msg_control = control,
                                 .msg_controllen = sizeof control};
        const ssize_t length = recvmsg(fd, &message, MSG_ERRQUEUE | MSG_DONTWAIT);
        if (length < 0) {
            return false;
        }
        uint32_t number = 0;
        if (!read_control(&message, report, &number)) {
            continue;
        }
        if (report->kind == REPORT_ICMP ||
            (tickets != NULL && report->kind != REPORT_DROP
                 ? find_by_ticket(tickets, number, report)
                 : payload_find(frame, (size_t)length, stream, &report->cycle))) {
            return true;
        }
    }
}

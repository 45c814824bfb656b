/* What the kernel says about frames after sendmsg: transmit timestamps, etf's drops, ICMP errors.
 *
 * A report is matched to its cycle by the copy of the frame that comes with it, or else by its
 * ticket. */
#ifndef TAKT_NET_ERRQUEUE_H
#define TAKT_NET_ERRQUEUE_H

#include "net/tickets.h"
#include "wire/record.h"

struct report {
    enum { REPORT_QUEUED, REPORT_STAMP, REPORT_HARDWARE, REPORT_DROP, REPORT_ICMP } kind;
    struct cycle cycle;           /* not of an ICMP error, which need not quote the payload */
    int64_t time_ns;              /* of a timestamp: on CLOCK_REALTIME, or the NIC's clock */
    enum takt_drop_reason reason; /* of a drop */
    int error;                    /* of a drop or an ICMP error */
};

/* Takes the next report about the stream, or returns false if there is none. Never waits.
 * `tickets` is NULL unless the timestamps are numbered. */
bool errqueue_next(int fd, const struct stream* stream, struct tickets* tickets,
                   struct report* report);

#endif

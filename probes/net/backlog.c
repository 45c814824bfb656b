#include "net/backlog.h"

#include "base/summary.h"
#include "wire/record.h"

#include <inttypes.h>
#include <linux/sock_diag.h>
#include <netpacket/packet.h>
#include <stdio.h>
#include <sys/socket.h>

enum { BUFFER_BYTES = 8 << 20 };

/* Without CAP_NET_ADMIN the kernel grants no more than net.core.rmem_max. */
void backlog_enlarge(int fd, struct facts* facts) {
    int bytes = BUFFER_BYTES;
    socklen_t length = sizeof bytes;
    if (setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, length) != 0) {
        setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &bytes, length);
    }
    if (getsockopt(fd, SOL_SOCKET, SO_RCVBUF, &bytes, &length) == 0) {
        facts_add(facts, "receive_buffer_bytes", "%d", bytes);
    }
}

int64_t backlog_drops(int fd, bool raw) {
    /* PACKET_STATISTICS gives two counts, of frames and of drops, and resets them. */
    enum { PACKET_DROPS = 1 };
    const size_t at = raw ? (size_t)PACKET_DROPS : (size_t)SK_MEMINFO_DROPS;
    uint32_t counts[SK_MEMINFO_VARS] = {0};
    socklen_t length = sizeof counts;
    if (getsockopt(fd, raw ? SOL_PACKET : SOL_SOCKET, raw ? PACKET_STATISTICS : SO_MEMINFO, counts,
                   &length) != 0 ||
        length <= at * sizeof *counts) {
        return TAKT_SAMPLE_MISSING;
    }
    return counts[at];
}

void backlog_report(int64_t drops, struct facts* end) {
    if (drops != TAKT_SAMPLE_MISSING) {
        facts_add(end, "socket_drops", "%" PRId64, drops);
        summary_print_count("socket drops", drops);
    }
    if (drops > 0) {
        fprintf(stderr,
                "warning: %" PRId64 " frames reached this device, but its socket dropped them. "
                "Read sooner with --fifo, or raise net.core.rmem_max.\n",
                drops);
    }
}

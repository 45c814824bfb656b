/* Which cycle a numbered timestamp belongs to.
 *
 * A timestamp that comes with a copy of its frame also has that frame's launch time, unless the
 * driver has cleared it, and the kernel then reports that in place of the NIC's time. So these
 * come with only a number (SOF_TIMESTAMPING_OPT_ID). A refused send takes a number or not, by its
 * cause and the kernel's version. The count is found again from the next frame that is timestamped
 * at the qdisc during its own send. */
#ifndef TAKT_NET_TICKETS_H
#define TAKT_NET_TICKETS_H

#include "net/payload.h"

/* A socket's buffer holds far fewer frames. */
enum { TICKETS_KEPT = 4096 };

struct tickets {
    struct ticket {
        bool issued;
        uint32_t number;
        struct cycle cycle;
    } kept[TICKETS_KEPT];
    /* The next frame's number is from `next` to `next + unsure`. */
    uint32_t next;
    uint32_t unsure;
    /* The latest send, while its number is not known. */
    bool open;
    uint32_t lowest;
    uint32_t choices;
    struct cycle cycle;
    int64_t called_ns;
    int64_t returned_ns;
};

void tickets_init(struct tickets* tickets);

/* After each send. Times are on CLOCK_REALTIME. */
void tickets_note_send(struct tickets* tickets, struct cycle cycle, int64_t called_ns,
                       int64_t returned_ns, bool refused);
void tickets_note_queued(struct tickets* tickets, uint32_t number, int64_t time_ns);

bool tickets_find(const struct tickets* tickets, uint32_t number, struct cycle* cycle);

#endif

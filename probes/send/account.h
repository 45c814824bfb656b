/* What became of each frame that a loop sent: the tracks sends, stamps, drops, hardware and
 * queued, and their totals. Allocates nothing. */
#ifndef TAKT_SEND_ACCOUNT_H
#define TAKT_SEND_ACCOUNT_H

#include "base/spread.h"
#include "net/tickets.h"
#include "record/recorder.h"
#include "send/config.h"

enum { ACCOUNT_TRACKS = 5 };

/* Counted in the loop, so they stay right when the recording has overruns. */
struct send_totals {
    int64_t cycles;
    int64_t missed_ticks; /* cycles sent a whole period or more after they were due */
    int64_t refused;      /* by sendmsg, with no reason from etf */
    int last_refusal;
    int64_t invalid_param;
    int64_t missed;
    int64_t unheld; /* frames that left during sendmsg, ahead of their launch time */
    int64_t hardware_stamped;
    int64_t unreachable; /* ICMP errors, on a channel for replies */
    int last_unreachable;
    struct spread wakeup_latency;
    struct spread launch_error; /* one for each of the driver's software timestamps */
};

struct account {
    const struct send_config* config;
    const struct stream* stream;
    struct channel* channel;
    struct recorder* recorder;
    struct send_totals totals;
    int64_t last_queued;
    struct tickets* tickets; /* NULL unless the timestamps are numbered */
};

/* Fills in the first ACCOUNT_TRACKS, for recorder_begin. */
void account_tracks(const struct send_config* config, struct track tracks[RECORDER_MAX_TRACKS]);

struct account account_open(const struct send_config* config, const struct stream* stream,
                            struct channel* channel, struct recorder* recorder);

void account_note_cycle(struct account* account, struct cycle cycle, int64_t woke_ns,
                        int64_t sent_ns);
void account_note_refusal(struct account* account, struct cycle cycle, int error);

/* Empties the error queue. Returns whether etf dropped the frame just sent, if there is one. */
bool account_collect(struct account* account, const struct cycle* just_sent);

/* After the last cycle: waits a while for the reports that are still due. */
void account_collect_last(struct account* account);

int64_t send_totals_dropped(const struct send_totals* totals);

/* Frames with neither a timestamp nor a drop. */
int64_t send_totals_unaccounted(const struct send_totals* totals);

#endif

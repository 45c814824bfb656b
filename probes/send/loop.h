/* The real-time loop of takt-probe send. It allocates nothing, and waits only for the clock. */
#ifndef TAKT_SEND_LOOP_H
#define TAKT_SEND_LOOP_H

#include "base/spread.h"
#include "net/payload.h"
#include "record/recorder.h"
#include "send/config.h"

/* Counted in the loop, so they stay right when the recording has overruns. */
struct send_totals {
    int64_t cycles;
    int64_t refused; /* by sendmsg, with no reason from etf */
    int last_refusal;
    int64_t invalid_param;
    int64_t missed;
    int64_t unheld; /* frames that left during sendmsg, ahead of their launch time */
    int64_t hardware_stamped;
    struct spread wakeup_latency;
    struct spread launch_error; /* one for each of the driver's software stamps */
};

/* The tracks that the loop fills, for recorder_begin. */
void send_loop_tracks(const struct send_config* config, struct track tracks[RECORDER_MAX_TRACKS]);

/* Sends until the count is reached or a stop is requested, then collects the last reports. A cycle
 * that is late is sent at once; none is skipped. */
struct send_totals send_loop_run(const struct send_config* config, const struct stream* stream,
                                 struct channel* channel, struct recorder* recorder);

int64_t send_totals_dropped(const struct send_totals* totals);

/* Frames with neither a stamp nor a drop. */
int64_t send_totals_unaccounted(const struct send_totals* totals);

#endif

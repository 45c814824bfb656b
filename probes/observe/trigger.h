/* Finds the late cycles of the flows that it is told to watch. Start from all zeros. */
#ifndef TAKT_OBSERVE_TRIGGER_H
#define TAKT_OBSERVE_TRIGGER_H

#include "observe/tap.h"

enum { TRIGGER_WATCHES = 8, TRIGGER_CYCLES = 12 };

struct watch {
    uint64_t flow; /* 0 if it is free */
    int64_t period_ns;
    /* For bursts: the usual silence before a cycle. Else 0, and each frame is a cycle. */
    int64_t silence_ns;
    int64_t threshold_ns;
    /* It has not yet been shown the frames from before it was added. */
    bool is_new;
    int64_t last_frame_ns;
    /* When its latest cycles began, the newest first; 0 where that is not known. */
    int64_t cycles_ns[TRIGGER_CYCLES];
};

struct trigger {
    struct watch watches[TRIGGER_WATCHES];
    /* The last late cycle. */
    const struct watch* late_watch;
    int64_t late_at_ns;
    int64_t late_ns;
};

/* Takes its first four members. If all are taken, it replaces the one that is silent longest. */
void trigger_watch(struct trigger* trigger, const struct watch* wanted);

/* Null if that flow is not watched. */
struct watch* trigger_find(struct trigger* trigger, uint64_t flow);

/* For each frame of a watched flow, in order. True if it starts a late cycle, which is then the
 * trigger's last. One that is only late because the last was, as a late request's reply, is not. */
bool trigger_take(struct trigger* trigger, struct watch* watch, const struct tapped_frame* frame);

/* After frames were dropped, as the gap would pass for a late cycle. */
void trigger_forget_cycles(struct trigger* trigger);

#endif

#include "observe/trigger.h"

#include <string.h>

struct watch* trigger_find(struct trigger* trigger, uint64_t flow) {
    for (size_t i = 0; i < TRIGGER_WATCHES; i++) {
        if (trigger->watches[i].flow == flow) {
            return &trigger->watches[i];
        }
    }
    return NULL;
}

void trigger_watch(struct trigger* trigger, const struct watch* wanted) {
    struct watch* watch = trigger_find(trigger, wanted->flow);
    if (watch == NULL) {
        watch = trigger->watches;
        for (size_t i = 1; i < TRIGGER_WATCHES; i++) {
            struct watch* other = &trigger->watches[i];
            watch = other->last_frame_ns < watch->last_frame_ns ? other : watch;
        }
        /* Not 0, so that the next new one takes another place. */
        *watch = (struct watch){.flow = wanted->flow, .is_new = true, .last_frame_ns = INT64_MAX};
    }
    watch->period_ns = wanted->period_ns;
    watch->silence_ns = wanted->silence_ns;
    watch->threshold_ns = wanted->threshold_ns;
}

static bool follows_from_last(const struct trigger* trigger, const struct watch* watch,
                              int64_t time_ns, int64_t late_ns) {
    return trigger->late_watch != NULL && trigger->late_watch != watch &&
           time_ns - late_ns < trigger->late_at_ns - trigger->late_ns + watch->period_ns &&
           time_ns >= trigger->late_at_ns && late_ns <= trigger->late_ns + watch->threshold_ns;
}

bool trigger_take(struct trigger* trigger, struct watch* watch, const struct tapped_frame* frame) {
    const int64_t previous_ns = watch->cycles_ns[0];
    const int64_t silence_ns = frame->time_ns - watch->last_frame_ns;
    watch->last_frame_ns = frame->time_ns;
    if (previous_ns != 0 && silence_ns < watch->silence_ns / 2) {
        return false;
    }
    memmove(watch->cycles_ns + 1, watch->cycles_ns, (TRIGGER_CYCLES - 1) * sizeof(int64_t));
    watch->cycles_ns[0] = frame->time_ns;
    const int64_t late_ns = frame->time_ns - previous_ns - watch->period_ns;
    /* Bursts that catch up run into one, and the next is then not late for that. */
    if (previous_ns == 0 || late_ns <= watch->threshold_ns || silence_ns <= watch->silence_ns ||
        follows_from_last(trigger, watch, frame->time_ns, late_ns)) {
        return false;
    }
    trigger->late_watch = watch;
    trigger->late_at_ns = frame->time_ns;
    trigger->late_ns = late_ns;
    return true;
}

void trigger_forget_cycles(struct trigger* trigger) {
    for (size_t i = 0; i < TRIGGER_WATCHES; i++) {
        memset(trigger->watches[i].cycles_ns, 0, sizeof trigger->watches[i].cycles_ns);
    }
}

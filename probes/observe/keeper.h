/* Writes the frames and the kernel's trace around late cycles. So that a sick loop cannot flood the
 * link, it takes two a second in the long run, and beyond those only the worst so far. */
#ifndef TAKT_OBSERVE_KEEPER_H
#define TAKT_OBSERVE_KEEPER_H

#include "observe/trigger.h"
#include "trace/pages.h"

enum { KEEPER_WAITING = 16, KEEPER_MOST_WORST = 100 };

struct keeper {
    const struct tap* tap;
    struct pages* pages; /* NULL without tracing */
    struct output* output;
    size_t worst_count;

    /* The rest starts as zeros. */
    int64_t late_cycles;
    int64_t worst_ns[KEEPER_MOST_WORST];
    /* When those that it has taken will have been made up for. */
    int64_t rested_at_ns;
    size_t waiting_count;
    /* For the frames that come after them. */
    struct late_cycle {
        uint64_t number;
        size_t watch;
        struct watch watches[TRIGGER_WATCHES];
    } waiting[KEEPER_WAITING];
};

/* The trigger's last late cycle, which starts with that frame of the tap. */
void keeper_take(struct keeper* keeper, const struct trigger* trigger, uint64_t number);

/* Whether one has waited long enough by then, or its frames are about to leave the tap. */
bool keeper_is_due(const struct keeper* keeper, int64_t now_ns);
/* The one that has waited longest. */
void keeper_write(struct keeper* keeper);

#endif

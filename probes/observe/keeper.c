#include "observe/keeper.h"

#include "base/nanos.h"

#include <inttypes.h>
#include <string.h>

/* On each side of a late frame. */
enum { WATCHED_FRAMES = 48, OTHER_FRAMES = 16, PERIODS_AFTER = 3 };

static const int64_t rest_ns = NS_PER_S / 2;
static const int64_t most_in_a_row = 30;
static const int64_t longest_wait_ns = 100 * NS_PER_MS;

static bool is_among_worst(struct keeper* keeper, int64_t late_ns) {
    int64_t* least = keeper->worst_ns;
    for (size_t i = 1; i < keeper->worst_count; i++) {
        least = keeper->worst_ns[i] < *least ? &keeper->worst_ns[i] : least;
    }
    const bool worse = late_ns > *least;
    *least = worse ? late_ns : *least;
    return worse;
}

void keeper_take(struct keeper* keeper, const struct trigger* trigger, uint64_t number) {
    const int64_t at_ns = trigger->late_at_ns;
    keeper->late_cycles++;
    if (keeper->rested_at_ns < at_ns + most_in_a_row * rest_ns) {
        keeper->rested_at_ns =
            (keeper->rested_at_ns > at_ns ? keeper->rested_at_ns : at_ns) + rest_ns;
        is_among_worst(keeper, trigger->late_ns);
    } else if (!is_among_worst(keeper, trigger->late_ns)) {
        return;
    }
    struct late_cycle* cycle = &keeper->waiting[keeper->waiting_count++];
    cycle->number = number;
    cycle->watch = (size_t)(trigger->late_watch - trigger->watches);
    memcpy(cycle->watches, trigger->watches, sizeof cycle->watches);
    if (keeper->pages != NULL) {
        pages_drain(keeper->pages);
    }
}

static int64_t end_of(const struct late_cycle* cycle) {
    const struct watch* watch = &cycle->watches[cycle->watch];
    const int64_t wait_ns = PERIODS_AFTER * watch->period_ns;
    return watch->cycles_ns[0] + (wait_ns < longest_wait_ns ? wait_ns : longest_wait_ns);
}

bool keeper_is_due(const struct keeper* keeper, int64_t now_ns) {
    return keeper->waiting_count == KEEPER_WAITING ||
           (keeper->waiting_count > 0 &&
            (now_ns > end_of(keeper->waiting) ||
             keeper->tap->count - keeper->waiting->number > TAP_HISTORY / 2));
}

static bool is_watched(const struct late_cycle* cycle, uint64_t flow) {
    for (size_t i = 0; i < TRIGGER_WATCHES; i++) {
        if (cycle->watches[i].flow == flow) {
            return true;
        }
    }
    return false;
}

/* From that frame on, forwards or backwards. */
static void write_frames(const struct keeper* keeper, const struct late_cycle* cycle,
                         uint64_t number, int step, int64_t from_ns) {
    int left[] = {OTHER_FRAMES, WATCHED_FRAMES};
    for (; number >= tap_oldest(keeper->tap) && number < keeper->tap->count;
         number += (uint64_t)step) {
        const struct tapped_frame* frame = tap_frame(keeper->tap, number);
        if (frame->time_ns >= from_ns && frame->time_ns <= end_of(cycle) &&
            left[is_watched(cycle, frame->flow)]-- > 0) {
            const struct output_number head[] = {{(uint64_t)frame->time_ns, 8},
                                                 {frame->flow, 8},
                                                 {frame->wire_length, 4},
                                                 {frame->outbound, 4}};
            output_mixed(keeper->output, TAKT_RECORD_KEPT_FRAME, head, 4, frame->bytes,
                         frame->length);
        }
    }
}

static void describe_cycles(const struct watch* watch, struct facts* facts) {
    char key[32];
    char times[TRIGGER_CYCLES * 21] = "";
    size_t length = 0;
    for (size_t i = TRIGGER_CYCLES; i-- > 0;) {
        if (watch->cycles_ns[i] != 0) {
            length += (size_t)snprintf(times + length, sizeof times - length, "%s%" PRId64,
                                       length > 0 ? "," : "", watch->cycles_ns[i]);
        }
    }
    snprintf(key, sizeof key, "cycles.%" PRIx64, watch->flow);
    facts_add(facts, key, "%s", times);
}

void keeper_write(struct keeper* keeper) {
    const struct late_cycle* cycle = keeper->waiting;
    const struct watch* own = &cycle->watches[cycle->watch];
    size_t oldest = TRIGGER_CYCLES - 1;
    while (own->cycles_ns[oldest] == 0) {
        oldest--;
    }
    const int64_t from_ns = own->cycles_ns[oldest] - own->period_ns;
    const int64_t lead_ns = nanos_lead_over_monotonic(CLOCK_REALTIME);
    write_frames(keeper, cycle, cycle->number - 1, -1, from_ns);
    write_frames(keeper, cycle, cycle->number, 1, from_ns);
    if (keeper->pages != NULL) {
        pages_drain(keeper->pages);
        pages_write(keeper->pages, from_ns - lead_ns, end_of(cycle) - lead_ns, keeper->output);
    }
    struct facts facts = {0};
    facts_add(&facts, "flow", "%" PRIx64, own->flow);
    facts_add(&facts, "due", "%" PRId64, own->cycles_ns[1] + own->period_ns);
    facts_add(&facts, "done", "%" PRId64, own->cycles_ns[0]);
    facts_add(&facts, "lead", "%" PRId64, lead_ns);
    for (size_t i = 0; i < TRIGGER_WATCHES; i++) {
        if (cycle->watches[i].cycles_ns[0] != 0) {
            describe_cycles(&cycle->watches[i], &facts);
        }
    }
    output_text(keeper->output, TAKT_RECORD_SPIKE, &facts);
    keeper->waiting_count--;
    memmove(keeper->waiting, keeper->waiting + 1, keeper->waiting_count * sizeof *cycle);
}

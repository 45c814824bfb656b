#include "guard/undo.h"

#include "base/nanos.h"

static const int64_t step_limit_ns = 30 * NS_PER_S;

static void stop_children(struct events* events) {
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        child_stop(&events->children[i]);
    }
    while (events_any_child_alive(events)) {
        events_wait(events, INT64_MAX, false);
    }
}

static bool run_step(struct events* events, struct words words, struct failure* failure) {
    struct step step;
    if (!step_start(&step, words, failure)) {
        return false;
    }
    const int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + step_limit_ns;
    events->step = &step;
    while (!step.process.exited && nanos_now(CLOCK_MONOTONIC) < until_ns) {
        events_wait(events, until_ns, false);
    }
    events->step = NULL;
    return step_finish(&step, words, failure);
}

uint32_t undo_run(struct events* events, struct journal* journal, size_t oldest, uint32_t id) {
    stop_children(events);
    uint32_t failed = 0;
    for (size_t end = journal->count; end > oldest; end--) {
        struct failure failure;
        if (!run_step(events, journal->steps[end - 1], &failure)) {
            link_tell_error(&events->link, id, &failure);
            failed++;
        } else if (!journal_remove(journal, end - 1, &failure)) {
            /* Not counted: the count tells the workbench how many steps are left to forget. */
            link_tell_error(&events->link, 0, &failure);
        }
    }
    return failed;
}

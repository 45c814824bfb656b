#include "guard/requests.h"

#include "base/nanos.h"
#include "base/quantity.h"
#include "guard/undo.h"

static void refuse(struct link* link, uint32_t id, uint32_t status, const struct failure* failure) {
    link_tell_error(link, id, failure);
    link_tell_done(link, id, status);
}

static void start(struct events* events, uint32_t id, struct words words) {
    struct failure failure;
    struct child* child = events_free_child(events);
    if (child == NULL) {
        failure_set(&failure, "cannot start %.200s: %d programs are running, which is the limit.",
                    words.bytes, EVENTS_MAX_CHILDREN);
    }
    if (child == NULL || !child_start(child, id, words, &failure)) {
        refuse(&events->link, id, PROCESS_CANNOT_RUN, &failure);
    } else {
        events_note_child(events, child);
    }
}

static void answer(struct link* link, uint32_t id, bool done, const struct failure* failure) {
    if (done) {
        link_tell_done(link, id, STATUS_DONE);
    } else {
        refuse(link, id, STATUS_SYSTEM_FAILED, failure);
    }
}

static void undo(struct events* events, struct journal* journal, uint32_t id, int64_t lease_ns) {
    const uint32_t failed = undo_run(events, journal, 0, id);
    /* The children's DONEs come first, unless the link takes a whole lease over their output. */
    const int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + lease_ns;
    while (events_any_child(events) && !events->signalled &&
           nanos_now(CLOCK_MONOTONIC) < until_ns) {
        events_wait(events, until_ns, false);
    }
    link_tell_done(&events->link, id, failed);
}

/* Returns false if the request is malformed. */
static bool handle(struct events* events, struct journal* journal, const struct request* request,
                   int64_t lease_ns) {
    const struct words words = {request->bytes, request->length};
    /* INPUT and STOP may cross with the child's DONE, so a missing child is no fault. */
    struct child* child = events_find_child(events, request->id);
    struct failure failure;
    switch (request->type) {
    case TAKT_ASK_HEARTBEAT:
        return true;
    case TAKT_ASK_START:
        if (!words_valid(words) || child != NULL) {
            return false;
        }
        start(events, request->id, words);
        return true;
    case TAKT_ASK_INPUT:
        if (child != NULL) {
            child_give_input(child, &events->link, request->bytes, request->length);
        }
        return true;
    case TAKT_ASK_STOP:
        events_stop_child(events, request->id);
        return true;
    case TAKT_ASK_REMEMBER:
        if (!words_valid(words)) {
            return false;
        }
        answer(&events->link, request->id, journal_add(journal, words, &failure), &failure);
        return true;
    case TAKT_ASK_FORGET:
        answer(&events->link, request->id,
               journal->count == 0 || journal_remove(journal, journal->count - 1, &failure),
               &failure);
        return true;
    case TAKT_ASK_UNDO:
        undo(events, journal, request->id, lease_ns);
        return true;
    default:
        return false;
    }
}

bool requests_serve(struct events* events, struct journal* journal, int64_t lease_ns,
                    struct failure* failure) {
    int64_t expiry_ns = nanos_now(CLOCK_MONOTONIC) + lease_ns;
    bool expired = false;
    while (!events->signalled) {
        struct request request;
        const enum link_result result = link_next(&events->link, &request);
        if (result == LINK_ENDED) {
            return true;
        }
        if (result == LINK_MALFORMED ||
            (result == LINK_REQUEST && !handle(events, journal, &request, lease_ns))) {
            return failure_set(failure, "the guard is ending, as a request was malformed. Check "
                                        "that the workbench and the probe are of one version.");
        }
        if (result == LINK_REQUEST) {
            expiry_ns = nanos_now(CLOCK_MONOTONIC) + lease_ns;
            expired = false;
        } else if (expired) {
            return failure_set(failure,
                               "the guard is ending, as its lease ran out: it heard nothing for "
                               "%s. Check the link, or raise the lease.",
                               quantity_format_duration(lease_ns).text);
        } else {
            /* One more look after the expiry: if it was we who stalled, heartbeats are waiting. */
            expired = nanos_now(CLOCK_MONOTONIC) >= expiry_ns;
            events_wait(events, expiry_ns, true);
        }
    }
    return failure_set(failure, "the guard is ending, as it got SIGTERM or SIGINT.");
}

#include "guard/command.h"

#include "base/facts.h"
#include "base/nanos.h"
#include "base/options.h"
#include "guard/requests.h"
#include "guard/undo.h"

#include <limits.h>
#include <unistd.h>

static const int64_t farewell_ns = 2 * NS_PER_S;

static void say_hello(struct link* link, const struct claim* claim, const struct journal* journal,
                      const struct failure* error) {
    char path[PATH_MAX] = "";
    struct facts hello = {0};
    facts_add(&hello, "version", "%s", TAKT_VERSION);
    if (readlink("/proc/self/exe", path, sizeof path - 1) > 0) {
        facts_add(&hello, "probe", "%s", path);
    }
    if (error == NULL) {
        facts_add(&hello, "journal", "%s/%s", claim->folder, journal->name);
        facts_add(&hello, "leftover", "%zu", journal->leftover);
    } else {
        facts_add(&hello, "error", "%s", error->text);
    }
    if (claim->busy) {
        facts_add(&hello, "busy", "yes");
    }
    link_tell(link, TAKT_TELL_HELLO, 0, hello.text, hello.length);
}

static void deliver_last_replies(struct events* events) {
    const int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + farewell_ns;
    while ((events->link.replies.length > 0 || events_any_child(events)) &&
           nanos_now(CLOCK_MONOTONIC) < until_ns) {
        events_wait(events, until_ns, false);
    }
}

/* Says nothing on standard error, which is stuck whenever the link is. */
static bool guard(struct events* events, int64_t lease_ns) {
    static struct journal journal;
    struct claim claim;
    struct failure failure;
    bool done = claim_take(&claim, &failure) && journal_open(&journal, &claim, &failure);
    say_hello(&events->link, &claim, &journal, done ? NULL : &failure);
    if (done) {
        if (!requests_serve(events, &journal, lease_ns, &failure)) {
            link_tell_error(&events->link, 0, &failure);
        }
        done = undo_run(events, &journal, journal.leftover, 0) == 0;
    }
    journal_close(&journal);
    claim_release(&claim);
    deliver_last_replies(events);
    return done;
}

static const struct usage usage = {
    .above = "Usage: takt-probe guard [--lease TIME]\n\n"
             "Runs programs for the workbench, which talks to it over standard input and output.\n"
             "When it ends, it stops them and undoes the changes that it was told of.\n"};

enum exit_status guard_command(int argc, char** argv) {
    int64_t lease_ns = 30 * NS_PER_S;
    const struct option_spec table[] = {
        {"lease", 0, "TIME", "end after hearing nothing for this long (default 30s)",
         .duration_ns = &lease_ns, .min = NS_PER_MS, .max = NS_PER_S * 3600 * 24},
        {0}};
    struct failure failure;
    if (!options_parse(table, &usage, argc, argv, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (isatty(STDOUT_FILENO)) {
        failure_set(&failure, "the guard's replies are binary, and standard output is a terminal. "
                              "`takt run` starts it; over ssh, use -T.");
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    static struct events events;
    if (!events_open(&events, &failure)) {
        return failure_exit(&failure, STATUS_SYSTEM_FAILED);
    }
    const bool done = guard(&events, lease_ns);
    events_close(&events);
    return done ? STATUS_DONE : STATUS_SYSTEM_FAILED;
}

#include "observe/command.h"

#include "base/clock_step.h"
#include "base/nanos.h"
#include "base/stop.h"
#include "observe/changes.h"
#include "observe/keeper.h"
#include "record/session.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It sleeps between its looks at the ring, so that no frame has to wake it. */
enum { LOOK_MS = 20, ORDERS_BYTES = 4096 };
static const int64_t write_interval_ns = 200 * NS_PER_MS;

struct observe_config {
    struct session_config session;
    const char* interface;
    const char* filter;
    int64_t duration_ns;
};

struct observer {
    struct output output;
    struct tap tap;
    struct changes changes;
    struct trigger trigger;
    struct keeper keeper;
    /* Frames before this one came before the start. */
    uint64_t first;
    int64_t end_ns;
    size_t orders_length;
    char orders[ORDERS_BYTES];
};

static void write_frames(struct observer* observer, int64_t now_ns) {
    changes_write(&observer->changes, now_ns, observer->tap.drops, observer->keeper.late_cycles,
                  &observer->output);
}

/* Each after its own frame, which the workbench looks up. */
static void write_late_cycles(struct observer* observer, int64_t now_ns) {
    while (keeper_is_due(&observer->keeper, now_ns)) {
        write_frames(observer, observer->changes.last_ns);
        keeper_write(&observer->keeper);
    }
}

static void look_at(struct observer* observer, uint64_t number, bool only_new) {
    const struct tapped_frame* frame = tap_frame(&observer->tap, number);
    if (frame->after_drop) {
        trigger_forget_cycles(&observer->trigger);
    }
    struct watch* watch = trigger_find(&observer->trigger, frame->flow);
    if (watch != NULL && (watch->is_new || !only_new) &&
        trigger_take(&observer->trigger, watch, frame)) {
        keeper_take(&observer->keeper, &observer->trigger, number);
    }
    write_late_cycles(observer, frame->time_ns);
}

static void take_frames(struct observer* observer, int64_t now_ns) {
    static struct headers headers;
    for (struct tapped_frame* frame; (frame = tap_next(&observer->tap)) != NULL;) {
        if (frame->time_ns > observer->end_ns) {
            return;
        }
        headers_extract(frame->bytes, frame->length, frame->outbound, &headers);
        frame->flow = headers.flow;
        if (!changes_have_room(&observer->changes)) {
            write_frames(observer, observer->changes.last_ns);
        }
        changes_add(&observer->changes, &headers, frame->time_ns, frame->wire_length,
                    frame->outbound);
        look_at(observer, observer->tap.count - 1, false);
        /* Under a flood the ring is never empty. */
        if (frame->time_ns > now_ns) {
            return;
        }
    }
}

static void obey(struct observer* observer, char* order) {
    char* at = order + strcspn(order, " ");
    const uint64_t flow = strtoull(at, &at, 16);
    if (strncmp(order, "bare ", 5) == 0) {
        changes_make_bare(&observer->changes, flow);
    } else if (strncmp(order, "watch ", 6) == 0 && flow != 0) {
        struct watch watch = {.flow = flow};
        watch.period_ns = strtoll(at, &at, 10);
        watch.silence_ns = strtoll(at, &at, 10);
        watch.threshold_ns = strtoll(at, &at, 10);
        trigger_watch(&observer->trigger, &watch);
    }
}

/* A flow's cycle is known only after some frames, and one of those may have been late. */
static void look_back(struct observer* observer) {
    const uint64_t oldest = tap_oldest(&observer->tap);
    for (uint64_t number = oldest > observer->first ? oldest : observer->first;
         number < observer->tap.count; number++) {
        look_at(observer, number, true);
    }
    for (size_t i = 0; i < TRIGGER_WATCHES; i++) {
        observer->trigger.watches[i].is_new = false;
    }
}

static void take_orders(struct observer* observer) {
    char* orders = observer->orders;
    const ssize_t count = read(STDIN_FILENO, orders + observer->orders_length,
                               ORDERS_BYTES - observer->orders_length);
    if (count <= 0) {
        stop_request();
        return;
    }
    observer->orders_length += (size_t)count;
    for (char* end; (end = memchr(orders, '\n', observer->orders_length)) != NULL;) {
        *end = '\0';
        obey(observer, orders);
        observer->orders_length -= (size_t)(end + 1 - orders);
        memmove(orders, end + 1, observer->orders_length);
    }
    look_back(observer);
}

static void await_start(struct observer* observer) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (!stop_requested() && poll(&input, 1, LOOK_MS) <= 0) {
        while (!stop_requested() && tap_next(&observer->tap) != NULL) {
        }
    }
    observer->first = observer->tap.count;
    tap_count_drops(&observer->tap);
    observer->tap.drops = 0;
}

/* True if it ran for as long as it was meant to. */
static bool run_loop(struct observer* observer, const struct observe_config* config) {
    struct pollfd input = {.fd = config->session.await_start ? STDIN_FILENO : -1, .events = POLLIN};
    clock_step_watch();
    int64_t now_ns = nanos_now(CLOCK_REALTIME);
    observer->end_ns = config->duration_ns > 0 ? now_ns + config->duration_ns : INT64_MAX;
    bool stopped = false;
    for (int64_t next_write_ns = 0; !stopped && now_ns <= observer->end_ns;) {
        if (poll(&input, 1, LOOK_MS) > 0) {
            take_orders(observer);
        }
        /* Before the last look, so that no frame from before the stop is left behind. */
        stopped = stop_requested();
        /* Before the frames, whose times the step would spoil. */
        if (clock_step_ns() != 0) {
            break;
        }
        now_ns = nanos_now(CLOCK_REALTIME);
        take_frames(observer, now_ns);
        write_late_cycles(observer, now_ns);
        if (now_ns >= next_write_ns) {
            next_write_ns = now_ns + write_interval_ns;
            write_frames(observer, now_ns < observer->end_ns ? now_ns : observer->end_ns);
            if (!output_flush(&observer->output)) {
                stop_request();
            }
        }
    }
    write_late_cycles(observer, INT64_MAX);
    tap_count_drops(&observer->tap);
    write_frames(observer, now_ns < observer->end_ns ? now_ns : observer->end_ns);
    return clock_step_ns() == 0 && (config->duration_ns == 0 || now_ns > observer->end_ns);
}

static bool run(struct observer* observer, const struct observe_config* config,
                struct failure* failure) {
    const struct spike_config* spike = &config->session.spike;
    observer->keeper.tap = &observer->tap;
    observer->keeper.output = &observer->output;
    observer->keeper.worst_count = (size_t)spike->count;
    struct facts facts = {0};
    session_describe("observe", nanos_tai_offset_s(), &facts);
    facts_add(&facts, "interface", "%s", config->interface);
    stop_on_signals();
    if (spike->folder != NULL) {
        observer->keeper.pages = pages_open(spike->folder, failure);
    }
    if ((spike->folder != NULL && observer->keeper.pages == NULL) ||
        !tap_open(&observer->tap, config->interface, config->filter, failure) ||
        !output_open(&observer->output, config->session.output, failure)) {
        return false;
    }
    output_text(&observer->output, TAKT_RECORD_HELLO, &facts);
    output_ready(&observer->output);
    output_flush(&observer->output);
    if (config->session.await_start) {
        await_start(observer);
    }
    const bool whole = run_loop(observer, config);

    facts = (struct facts){0};
    session_describe_end(NULL, whole, &facts);
    if (clock_step_ns() != 0) {
        facts_add(&facts, "clock_step_ns", "%" PRId64, clock_step_ns());
    }
    output_text(&observer->output, TAKT_RECORD_END, &facts);
    return output_close(&observer->output, failure);
}

enum exit_status observe_command(int argc, char** argv) {
    struct observe_config config = {.session = session_default()};
    struct spike_config* spike = &config.session.spike;
    const struct option_spec options[] = {
        {"interface", 'i', "NAME", "whose frames to record, both ways", .text = &config.interface},
        {"bpf", 0, "PROGRAM", "only those that pass: `tcpdump -ddd`, with commas for line ends",
         .text = &config.filter},
        {"duration", 0, "TIME", "how long (default: until a signal)",
         .duration_ns = &config.duration_ns, .min = 1, .max = 86400 * NS_PER_S},
        {"output", 'o', "FILE", "record for `takt import`; - is standard output",
         .text = &config.session.output},
        SESSION_OPTION_AWAIT_START(&config.session),
        {"trace", 0, "FOLDER", "at a late cycle, record this tracefs instance",
         .text = &spike->folder},
        {"trace-count", 0, "N", "so many of the worst are never passed over (default 10)",
         .integer = &spike->count, .min = 1, .max = KEEPER_MOST_WORST},
        {0}};
    const struct usage usage = {
        "Usage: takt-probe observe -i NAME -o FILE [OPTION...]\n\n"
        "Records the times of an interface's frames, and as much of each as tells its stream\n"
        "and its counter. Around a late cycle, it records whole frames.\n",
        "\nWith --await-start, lines of standard input say which flows have a cycle.\n"
        "Only those can have late cycles, and traces."};
    struct failure failure;
    if (!options_parse(options, &usage, argc, argv, &failure) ||
        !session_check(&config.session, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (config.interface == NULL || config.session.output == NULL) {
        failure_set(&failure, "observe needs --interface and --output.");
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    /* Not static, or every command that locks its memory would lock this too. */
    struct observer* observer = calloc(1, sizeof *observer);
    if (observer == NULL) {
        failure_set(&failure, "there is not enough memory for the frames.");
    }
    const bool done = observer != NULL && run(observer, &config, &failure);
    free(observer);
    return done ? STATUS_DONE : failure_exit(&failure, STATUS_SYSTEM_FAILED);
}

#include "send/summary.h"

#include "base/quantity.h"
#include "base/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void send_summary_describe(const struct send_config* config, const struct send_totals* totals,
                           struct facts* end) {
    facts_add(end, "cycles", "%" PRId64, totals->cycles);
    facts_add(end, "dropped", "%" PRId64, send_totals_dropped(totals));
    facts_add(end, "send_failed", "%" PRId64, totals->refused);
    facts_add(end, "invalid_param", "%" PRId64, totals->invalid_param);
    facts_add(end, "missed", "%" PRId64, totals->missed);
    if (config->channel.stamps) {
        facts_add(end, "stamped", "%" PRId64, totals->launch_error.count);
        facts_add(end, "unaccounted", "%" PRId64, send_totals_unaccounted(totals));
    }
    if (config->channel.hardware_stamps) {
        facts_add(end, "hardware_stamped", "%" PRId64, totals->hardware_stamped);
    }
    if (config->channel.stamps && config->channel.txtime) {
        facts_add(end, "unheld", "%" PRId64, totals->unheld);
    }
}

static void explain_drops(const struct send_config* config, const struct send_totals* totals) {
    if (totals->invalid_param > 0) {
        fprintf(stderr,
                "warning: etf refused %" PRId64 " frames (INVALID_PARAM), as it does when the "
                "launch time is already past. The margin is %s and the worst wake-up was %s late: "
                "raise --margin, or wake sooner with --fifo. An etf in deadline_mode refuses every "
                "frame in the same way.\n",
                totals->invalid_param, quantity_format_duration(config->margin_ns).text,
                quantity_format_duration(totals->wakeup_latency.max_ns).text);
    }
    if (totals->missed > 0) {
        fprintf(stderr,
                "warning: %" PRId64 " frames expired inside etf (MISSED), because its timer ran "
                "after their launch time. Raise the qdisc's delta, and keep --margin above it.\n",
                totals->missed);
    }
    if (totals->refused > 0) {
        const bool queue = totals->last_refusal == ENOBUFS || totals->last_refusal == EAGAIN;
        fprintf(stderr, "warning: sendmsg refused %" PRId64 " frames, the last with \"%s\". %s\n",
                totals->refused, strerror(totals->last_refusal),
                queue ? "The queue is full, or it has an etf and these frames have no launch "
                        "time: see `tc -s qdisc`."
                      : "Check the link, the route and the firewall.");
    }
}

static void explain_stamps(const struct send_config* config, const struct send_totals* totals) {
    if (!config->channel.stamps) {
        if (config->channel.txtime) {
            fputs(
                "warning: without timestamps, nothing shows whether launch times were honoured.\n",
                stderr);
        }
        return;
    }
    /* A few such frames are only late wake-ups, which came after etf's release time. */
    if (config->channel.txtime && totals->unheld > totals->launch_error.count / 2) {
        fprintf(
            stderr,
            "warning: launch time was not honoured: %" PRId64 " frames left early, as soon as "
            "they were sent. Either the queue of priority %" PRId64 " has no etf qdisc, or "
            "the margin of %s is not above its delta plus the wake-up latency: see `tc qdisc`.\n",
            totals->unheld, config->channel.priority,
            quantity_format_duration(config->margin_ns).text);
    }
    if (config->channel.hardware_stamps && totals->hardware_stamped < totals->launch_error.count) {
        fprintf(
            stderr,
            "warning: %" PRId64
            " frames have no hardware timestamp. Many NICs timestamp one frame at a time, ptp4l's "
            "included: see `ethtool -S`, and try a longer period.\n",
            totals->launch_error.count - totals->hardware_stamped);
    }
    if (send_totals_unaccounted(totals) > 0) {
        fprintf(
            stderr,
            "warning: %" PRId64 " frames have neither a timestamp nor a drop report, and may not "
            "have left. A qdisc may have discarded them (`tc -s qdisc`; etf does without "
            "--txtime), the neighbour may not answer (`ip neigh`), or the driver may not timestamp "
            "(`ethtool -T`).\n",
            send_totals_unaccounted(totals));
    }
}

void send_summary_warn(const struct send_config* config, const struct send_totals* totals) {
    explain_drops(config, totals);
    explain_stamps(config, totals);
}

void send_summary_print(const struct send_config* config, const struct send_totals* totals) {
    fprintf(stderr, "%" PRId64 " of %" PRId64 " cycles to %s, one each %s, %s\n", totals->cycles,
            config->schedule.count, config->destination,
            quantity_format_duration(config->schedule.period.whole_ns).text,
            config->channel.txtime ? "with launch times" : "by normal send");
    summary_print_count("dropped", send_totals_dropped(totals));
    if (config->channel.stamps) {
        summary_print_count("stamped", totals->launch_error.count);
    }
    if (config->channel.hardware_stamps) {
        summary_print_count("by hardware", totals->hardware_stamped);
    }
    summary_print_spread("wake-up latency", &totals->wakeup_latency);
    summary_print_spread("launch error", &totals->launch_error);
    send_summary_warn(config, totals);
}

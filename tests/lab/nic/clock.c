// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

#include <linux/module.h>

/* An i210's. */
enum { MOST_STEERING_PPB = 62499999 };

static s64 gain_ns(const struct nic* nic, s64 span_ns) {
    const s64 ppb = nic->crystal_ppb + nic->steered_ppb;
    return span_ns / NSEC_PER_SEC * ppb + span_ns % NSEC_PER_SEC * ppb / NSEC_PER_SEC;
}

s64 clock_at(const struct nic* nic, s64 true_ns) {
    const s64 span_ns = true_ns - nic->mark_true_ns;
    return nic->mark_clock_ns + span_ns + gain_ns(nic, span_ns);
}

s64 clock_true_span(const struct nic* nic, s64 clock_span_ns) {
    return clock_span_ns - gain_ns(nic, clock_span_ns);
}

static void set_time(struct nic* nic, s64 true_ns, s64 time_ns) {
    nic->mark_true_ns = true_ns;
    nic->mark_clock_ns = time_ns;
}

void clock_restart(struct nic* nic, s64 time_ns) {
    set_time(nic, ktime_get_raw(), time_ns);
    nic->steered_ppb = 0;
}

static struct nic* lock_nic(struct ptp_clock_info* info) {
    struct nic* nic = container_of(info, struct nic, clock_info);
    spin_lock_bh(&nic->lock);
    return nic;
}

static int unlock_nic(struct nic* nic) {
    spin_unlock_bh(&nic->lock);
    return 0;
}

static int steer(struct ptp_clock_info* info, long scaled_ppm) {
    struct nic* nic = lock_nic(info);
    const s64 now_ns = ktime_get_raw();
    set_time(nic, now_ns, clock_at(nic, now_ns));
    nic->steered_ppb = scaled_ppm_to_ppb(scaled_ppm);
    return unlock_nic(nic);
}

static int step(struct ptp_clock_info* info, s64 step_ns) {
    struct nic* nic = lock_nic(info);
    nic->mark_clock_ns += step_ns;
    return unlock_nic(nic);
}

static int set(struct ptp_clock_info* info, const struct timespec64* time) {
    struct nic* nic = lock_nic(info);
    set_time(nic, ktime_get_raw(), timespec64_to_ns(time));
    return unlock_nic(nic);
}

static int get(struct ptp_clock_info* info, struct timespec64* time,
               struct ptp_system_timestamp* system) {
    struct nic* nic = lock_nic(info);
    ptp_read_system_prets(system);
    const s64 now_ns = ktime_get_raw();
    ptp_read_system_postts(system);
    *time = ns_to_timespec64(clock_at(nic, now_ns));
    return unlock_nic(nic);
}

int clock_register(struct nic* nic, s64 time_ns) {
    clock_restart(nic, time_ns);
    nic->clock_info = (struct ptp_clock_info){.owner = THIS_MODULE,
                                              .name = "virtual NIC",
                                              .max_adj = MOST_STEERING_PPB,
                                              .adjfine = steer,
                                              .adjtime = step,
                                              .gettimex64 = get,
                                              .settime64 = set};
    struct ptp_clock* clock = ptp_clock_register(&nic->clock_info, &nic->parent->dev);
    if (IS_ERR_OR_NULL(clock)) {
        return -ENODEV;
    }
    nic->clock = clock;
    return 0;
}

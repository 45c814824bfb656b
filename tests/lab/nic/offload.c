// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

#include <linux/version.h>
#include <net/pkt_sched.h>

enum { SECONDS_IN_DESCRIPTOR = 256 };

static bool any_offload(const struct nic* nic) {
    bool any = nic->launch_on != 0 || nic->gates.count > 0;
    for (int queue = 0; queue < NIC_QUEUES; queue++) {
        any = any || nic->idle_slope_kbit[queue] > 0;
    }
    return any;
}

static int check_queue(unsigned long able, int queue) {
    if (able == 0) {
        return -EOPNOTSUPP;
    }
    return queue >= 0 && queue < NIC_QUEUES && (able & BIT(queue)) != 0 ? 0 : -EINVAL;
}

static int set_launch_time(struct nic* nic, const struct tc_etf_qopt_offload* etf) {
    const int error = check_queue(nic->model->launch_queues, etf->queue);
    if (error == 0) {
        nic->launch_on =
            etf->enable ? nic->launch_on | BIT(etf->queue) : nic->launch_on & ~BIT(etf->queue);
    }
    return error;
}

static int set_credit(struct nic* nic, const struct tc_cbs_qopt_offload* cbs) {
    const int error = check_queue(nic->model->cbs_queues, cbs->queue);
    if (error == 0) {
        nic->idle_slope_kbit[cbs->queue] = cbs->enable ? cbs->idleslope : 0;
    }
    return error;
}

static int set_gates(struct nic* nic, const struct tc_taprio_qopt_offload* taprio) {
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 5, 0)
    const bool known = taprio->cmd == TAPRIO_CMD_REPLACE || taprio->cmd == TAPRIO_CMD_DESTROY;
    const bool enable = taprio->cmd == TAPRIO_CMD_REPLACE;
#else
    const bool known = true;
    const bool enable = taprio->enable;
#endif
    if (!nic->model->gates || !known || (enable && taprio->num_entries > NIC_MOST_GATE_ENTRIES)) {
        return -EOPNOTSUPP;
    }
    nic->gates.base_ns = taprio->base_time;
    nic->gates.cycle_ns = (s64)taprio->cycle_time;
    nic->gates.count = enable ? taprio->num_entries : 0;
    for (size_t i = 0; i < nic->gates.count; i++) {
        nic->gates.entries[i].open_queues = taprio->entries[i].gate_mask;
        nic->gates.entries[i].length_ns = taprio->entries[i].interval;
    }
    return 0;
}

static int set_offload(struct nic* nic, enum tc_setup_type type, void* data) {
    switch (type) {
    case TC_SETUP_QDISC_ETF:
        return set_launch_time(nic, data);
    case TC_SETUP_QDISC_CBS:
        return set_credit(nic, data);
    case TC_SETUP_QDISC_TAPRIO:
        return set_gates(nic, data);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 3, 0)
    case TC_QUERY_CAPS: {
        struct tc_query_caps_base* query = data;
        if (query->type == TC_SETUP_QDISC_TAPRIO) {
            ((struct tc_taprio_caps*)query->caps)->gate_mask_per_txq = true;
        }
        return 0;
    }
#endif
    default:
        return -EOPNOTSUPP;
    }
}

int offload_set_up(struct net_device* dev, enum tc_setup_type type, void* data) {
    struct nic* nic = netdev_priv(dev);
    spin_lock_bh(&nic->lock);
    const bool before = any_offload(nic);
    const int error = set_offload(nic, type, data);
    const bool changed = any_offload(nic) != before;
    if (changed && nic->model->keeps_base_time) {
        nic->base_time_ns = clock_at(nic, ktime_get_raw());
    }
    spin_unlock_bh(&nic->lock);
    if (changed && nic->model->offload_resets) {
        link_reset_soon(nic);
    }
    return error;
}

/* From 0 up to the divisor. */
static s64 modulo(s64 value, s64 divisor) {
    return (value % divisor + divisor) % divisor;
}

/* Whatever the descriptor lacks of a time, it is the nearest that fits. */
static s64 wait_for_launch(const struct nic* nic, s64 launch_ns, s64 clock_ns) {
    const s64 wrap_ns =
        nic->model->ignores_seconds ? NSEC_PER_SEC : SECONDS_IN_DESCRIPTOR * NSEC_PER_SEC;
    const s64 kept_ns = launch_ns - launch_ns % NSEC_PER_SEC % nic->model->launch_step_ns;
    return max_t(s64, 0, modulo(kept_ns - clock_ns + wrap_ns / 2, wrap_ns) - wrap_ns / 2);
}

/* Negative if its gate is never open for long enough. */
static s64 wait_for_gate(const struct gates* gates, int queue, s64 length_ns, s64 clock_ns) {
    s64 start_ns = -modulo(clock_ns - gates->base_ns, gates->cycle_ns);
    for (size_t i = 0; i < 2 * gates->count; i++) {
        const s64 end_ns = start_ns + gates->entries[i % gates->count].length_ns;
        if ((gates->entries[i % gates->count].open_queues & BIT(queue)) != 0 &&
            max_t(s64, start_ns, 0) + length_ns <= end_ns) {
            return max_t(s64, start_ns, 0);
        }
        start_ns = end_ns;
    }
    return -1;
}

static bool gate_leaks(void) {
    static int held;
    return bench.leak_every > 0 && ++held % bench.leak_every == 0;
}

s64 offload_release_time(struct nic* nic, struct sk_buff* frame, s64 now_ns) {
    const int queue = skb_get_queue_mapping(frame);
    const bool launches = (nic->launch_on & BIT(queue)) != 0;
    const s64 launch_ns = frame->tstamp;
    s64 due_ns = max(now_ns + bench.fetch_ns, nic->queue_free_ns[queue]);
    if (launches && nic->model->consumes_launch_time) {
        skb_txtime_consumed(frame);
    }
    if (nic->model->holds_nothing) {
        return due_ns;
    }
    if (nic->model->keeps_base_time && any_offload(nic) &&
        clock_at(nic, now_ns) < nic->base_time_ns) {
        return -1;
    }
    if (launches) {
        due_ns += clock_true_span(nic, wait_for_launch(nic, launch_ns, clock_at(nic, due_ns)));
    }
    if (nic->gates.count > 0) {
        const s64 wait_ns =
            wait_for_gate(&nic->gates, queue, wire_time_ns(frame), clock_at(nic, due_ns));
        if (wait_ns < 0) {
            return -1;
        }
        /* Rounding must not make it early. */
        due_ns += wait_ns > 0 && !gate_leaks() ? clock_true_span(nic, wait_ns) + 2 : 0;
    }
    /* At 1 Gbit/s a frame has as many bits as nanoseconds. */
    const s64 slope_kbit = nic->idle_slope_kbit[queue];
    nic->queue_free_ns[queue] =
        due_ns + (slope_kbit > 0 ? wire_time_ns(frame) * USEC_PER_SEC / slope_kbit : 0);
    return due_ns;
}

// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

#include <linux/etherdevice.h>

enum { AROUND_FRAME_BYTES = 24, CABLE_NS = 500, LEAST_TIMER_NS = 1000 };

struct departure {
    s64 due_ns;
    bool timestamped;
};

static struct departure* departure_of(struct sk_buff* frame) {
    return (struct departure*)frame->cb;
}

s64 wire_time_ns(const struct sk_buff* frame) {
    return (s64)(max_t(unsigned int, frame->len, ETH_ZLEN) + AROUND_FRAME_BYTES) * BITS_PER_BYTE;
}

static void receive(struct nic* nic, const struct sk_buff* frame, s64 true_ns) {
    if (!netif_carrier_ok(nic->dev) || true_ns < nic->deaf_until_ns) {
        return;
    }
    struct sk_buff* copy = netdev_alloc_skb_ip_align(nic->dev, frame->len);
    if (copy == NULL) {
        return;
    }
    skb_copy_bits(frame, 0, skb_put(copy, frame->len), (int)frame->len);
    spin_lock(&nic->lock);
    if (nic->stamping.rx_filter != HWTSTAMP_FILTER_NONE &&
        (nic->stamping.rx_filter == HWTSTAMP_FILTER_ALL ||
         eth_hdr(frame)->h_proto == htons(ETH_P_1588))) {
        skb_hwtstamps(copy)->hwtstamp = clock_at(nic, true_ns);
    }
    spin_unlock(&nic->lock);
    copy->protocol = eth_type_trans(copy, nic->dev);
    nic->dev->stats.rx_packets++;
    interrupts_raise(nic, bench.receive_queue);
    netif_rx(copy);
}

/* Needs the lock. */
static void arm(struct nic* nic) {
    struct sk_buff* next = skb_peek(&nic->waiting);
    if (next != NULL) {
        hrtimer_start(&nic->timer,
                      max_t(s64, departure_of(next)->due_ns - ktime_get_raw(), LEAST_TIMER_NS),
                      HRTIMER_MODE_REL_SOFT);
    }
}

/* However late this runs, a frame's times are those that it was due at. */
static bool send_next(struct nic* nic) {
    spin_lock(&nic->lock);
    struct sk_buff* frame = skb_peek(&nic->waiting);
    if (frame == NULL || departure_of(frame)->due_ns > ktime_get_raw()) {
        arm(nic);
        spin_unlock(&nic->lock);
        return false;
    }
    __skb_unlink(frame, &nic->waiting);
    const struct departure departure = *departure_of(frame);
    const s64 start_ns = max(departure.due_ns, nic->wire_free_ns);
    struct skb_shared_hwtstamps stamp = {.hwtstamp = clock_at(nic, start_ns)};
    nic->wire_free_ns = start_ns + wire_time_ns(frame);
    nic->timestamp_taken = nic->timestamp_taken && !departure.timestamped;
    spin_unlock(&nic->lock);

    if (departure.timestamped) {
        skb_tstamp_tx(frame, &stamp);
    }
    nic->dev->stats.tx_packets++;
    interrupts_raise(nic, skb_get_queue_mapping(frame));
    tap_record(nic, frame, start_ns, stamp.hwtstamp);
    receive(nic->peer, frame, start_ns + CABLE_NS);
    consume_skb(frame);
    return true;
}

static enum hrtimer_restart on_timer(struct hrtimer* timer) {
    while (send_next(container_of(timer, struct nic, timer))) {
    }
    return HRTIMER_NORESTART;
}

netdev_tx_t wire_send(struct sk_buff* frame, struct net_device* dev) {
    struct nic* nic = netdev_priv(dev);
    skb_reset_mac_header(frame);
    spin_lock(&nic->lock);
    const s64 due_ns =
        netif_carrier_ok(dev) ? offload_release_time(nic, frame, ktime_get_raw()) : -1;
    const bool timestamped = due_ns >= 0 && (skb_shinfo(frame)->tx_flags & SKBTX_HW_TSTAMP) != 0 &&
                             nic->stamping.tx_type == HWTSTAMP_TX_ON && !nic->timestamp_taken;
    if (timestamped) {
        skb_shinfo(frame)->tx_flags |= SKBTX_IN_PROGRESS;
        nic->timestamp_taken = nic->model->one_timestamp;
    }
    spin_unlock(&nic->lock);
    skb_tx_timestamp(frame);
    if (due_ns < 0) {
        dev->stats.tx_dropped++;
        kfree_skb(frame);
        return NETDEV_TX_OK;
    }
    *departure_of(frame) = (struct departure){due_ns, timestamped};

    spin_lock(&nic->lock);
    struct sk_buff* later = NULL;
    skb_queue_walk(&nic->waiting, later) {
        if (departure_of(later)->due_ns > due_ns) {
            break;
        }
    }
    __skb_queue_before(&nic->waiting, later, frame);
    arm(nic);
    spin_unlock(&nic->lock);
    return NETDEV_TX_OK;
}

void wire_flush(struct nic* nic) {
    spin_lock_bh(&nic->lock);
    __skb_queue_purge(&nic->waiting);
    memset(nic->queue_free_ns, 0, sizeof nic->queue_free_ns);
    nic->timestamp_taken = false;
    spin_unlock_bh(&nic->lock);
}

void wire_init(struct nic* nic) {
    __skb_queue_head_init(&nic->waiting);
    hrtimer_init(&nic->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_SOFT);
    nic->timer.function = on_timer;
}

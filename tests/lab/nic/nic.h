/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A cabled pair of NICs, sim0 and sim1, with a tap between them. For the test guest only.
 *
 * It does what the source of a real driver says, and shows nothing of a real NIC's timing. True
 * time is CLOCK_MONOTONIC_RAW, which nothing steers. */
#ifndef TAKT_VIRTUAL_NIC_H
#define TAKT_VIRTUAL_NIC_H

#include <linux/hrtimer.h>
#include <linux/net_tstamp.h>
#include <linux/netdevice.h>
#include <linux/platform_device.h>
#include <linux/ptp_clock_kernel.h>

enum { NIC_QUEUES = 4, NIC_MOST_GATE_ENTRIES = 16, NIC_NAME_BYTES = 32 };

struct model {
    const char* name;
    /* As `ethtool -i` gives it. */
    const char* driver;
    /* A bit for each queue. */
    unsigned long launch_queues;
    unsigned long cbs_queues;
    bool gates;
    bool holds_nothing;
    /* It takes a launch time's nanoseconds only, or else eight bits of its seconds too. */
    bool ignores_seconds;
    int launch_step_ns;
    /* It takes the launch time out of the frame, so that no timestamp is mistaken for it. */
    bool consumes_launch_time;
    bool offload_resets;
    bool reset_sets_clock;
    /* It notes its clock's time when offload begins, and holds all frames until then. */
    bool keeps_base_time;
    bool one_timestamp;
    bool segments_on_queue_0;
    bool rounds_coalescing;
    bool eee;
    /* With none, it has one interrupt, named after its device or else its interface. */
    const char* queue_interrupt;
    const char* device_name;
};

/* The module's parameters. */
struct bench {
    int link_ms;
    int reset_delay_ms;
    int deaf_ms;
    int fetch_ns;
    int receive_queue;
    int leak_every;
};

struct gates {
    s64 base_ns;
    s64 cycle_ns;
    size_t count;
    struct {
        u32 open_queues;
        u32 length_ns;
    } entries[NIC_MOST_GATE_ENTRIES];
};

struct nic {
    struct net_device* dev;
    struct platform_device* parent;
    struct nic* peer;
    const struct model* model;
    int tap_port;

    /* Guards the clock, the wire and the offloads. */
    spinlock_t lock;

    struct ptp_clock_info clock_info;
    struct ptp_clock* clock;
    s64 mark_true_ns;
    s64 mark_clock_ns;
    s64 crystal_ppb;
    s64 steered_ppb;
    struct hwtstamp_config stamping;
    bool timestamp_taken;

    unsigned long launch_on;
    s64 base_time_ns;
    s64 idle_slope_kbit[NIC_QUEUES];
    struct gates gates;

    /* By the time at which they may leave. */
    struct sk_buff_head waiting;
    s64 queue_free_ns[NIC_QUEUES];
    s64 wire_free_ns;
    struct hrtimer timer;

    struct delayed_work reset;
    struct delayed_work link_up;
    s64 deaf_until_ns;

    int first_irq;
    int irq_count;
    char irq_names[NIC_QUEUES][NIC_NAME_BYTES];

    bool eee_on;
    u32 receive_delay;
};

extern struct bench bench;
extern const struct ethtool_ops nic_ethtool_ops;

/* NULL if there is none of that name. */
const struct model* model_named(const char* name);

int clock_register(struct nic* nic, s64 time_ns);
/* These three need the lock. */
s64 clock_at(const struct nic* nic, s64 true_ns);
s64 clock_true_span(const struct nic* nic, s64 clock_span_ns);
void clock_restart(struct nic* nic, s64 time_ns);

int offload_set_up(struct net_device* dev, enum tc_setup_type type, void* data);
/* When the frame may leave, or a negative time if never. Needs the lock. */
s64 offload_release_time(struct nic* nic, struct sk_buff* frame, s64 now_ns);

void wire_init(struct nic* nic);
netdev_tx_t wire_send(struct sk_buff* frame, struct net_device* dev);
/* Throws away the frames that have not left. */
void wire_flush(struct nic* nic);
/* With preamble, FCS and gap, at 1 Gbit/s. */
s64 wire_time_ns(const struct sk_buff* frame);

void link_init(struct nic* nic);
void link_reset_soon(struct nic* nic);
/* Needs the RTNL lock. */
void link_reset(struct nic* nic);
void link_stop(struct nic* nic);

int interrupts_request(struct nic* nic);
void interrupts_raise(struct nic* nic, int queue);
void interrupts_free(struct nic* nic);

int tap_init(void);
/* `nic_ns` is the sender's own time for the frame. */
void tap_record(const struct nic* sender, const struct sk_buff* frame, s64 true_ns, s64 nic_ns);
void tap_exit(void);

#endif

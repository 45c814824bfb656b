// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

#include <linux/rtnetlink.h>

static void on_link_up(struct work_struct* work) {
    struct nic* nic = container_of(work, struct nic, link_up.work);
    nic->peer->deaf_until_ns = ktime_get_raw() + bench.deaf_ms * NSEC_PER_MSEC;
    netif_carrier_on(nic->dev);
    netif_carrier_on(nic->peer->dev);
}

void link_reset(struct nic* nic) {
    netif_carrier_off(nic->dev);
    netif_carrier_off(nic->peer->dev);
    wire_flush(nic);
    if (nic->model->reset_sets_clock) {
        spin_lock_bh(&nic->lock);
        clock_restart(nic, ktime_get_real());
        spin_unlock_bh(&nic->lock);
    }
    mod_delayed_work(system_wq, &nic->link_up, msecs_to_jiffies(bench.link_ms));
}

static void on_reset(struct work_struct* work) {
    rtnl_lock();
    link_reset(container_of(work, struct nic, reset.work));
    rtnl_unlock();
}

void link_reset_soon(struct nic* nic) {
    if (netif_running(nic->dev)) {
        schedule_delayed_work(&nic->reset, msecs_to_jiffies(bench.reset_delay_ms));
    }
}

void link_init(struct nic* nic) {
    INIT_DELAYED_WORK(&nic->reset, on_reset);
    INIT_DELAYED_WORK(&nic->link_up, on_link_up);
}

void link_stop(struct nic* nic) {
    cancel_delayed_work_sync(&nic->reset);
    cancel_delayed_work_sync(&nic->link_up);
    wire_flush(nic);
    hrtimer_cancel(&nic->timer);
}

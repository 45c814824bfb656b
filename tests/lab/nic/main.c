// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

#include <linux/etherdevice.h>
#include <linux/module.h>

enum { ENDS = 2, FIRST_TAP_PORT = 2, USUAL_RECEIVE_DELAY = 160 };

struct bench bench = {.link_ms = 3000, .fetch_ns = 5000};
static char* like = "igb";
static long clock_ahead_s;
/* sim1 is always like stmmac, which neither resets nor starves ptp4l. */
static const char far_end[] = "stmmac";
static int crystal_ppb[ENDS] = {25000, -11000};

module_param(like, charp, 0444);
MODULE_PARM_DESC(like, "sim0's model: igb, igc, stmmac, fec or careless");
module_param(clock_ahead_s, long, 0444);
MODULE_PARM_DESC(clock_ahead_s, "how far sim0's clock is ahead of UTC at first");
module_param_array(crystal_ppb, int, NULL, 0444);
MODULE_PARM_DESC(crystal_ppb, "how fast each clock runs if nothing steers it");
module_param_named(link_ms, bench.link_ms, int, 0644);
MODULE_PARM_DESC(link_ms, "how long the link is down after a reset");
module_param_named(reset_delay_ms, bench.reset_delay_ms, int, 0644);
MODULE_PARM_DESC(reset_delay_ms, "how long after the change of offload the reset comes");
module_param_named(deaf_ms, bench.deaf_ms, int, 0644);
MODULE_PARM_DESC(deaf_ms, "how long the far end hears nothing once the link is up again");
module_param_named(fetch_ns, bench.fetch_ns, int, 0644);
MODULE_PARM_DESC(fetch_ns, "the least time from the driver to the wire");
module_param_named(leak_every, bench.leak_every, int, 0644);
MODULE_PARM_DESC(leak_every, "one in so many frames that should wait for their gate does not");
module_param_named(receive_queue, bench.receive_queue, int, 0644);
MODULE_PARM_DESC(receive_queue, "the queue on which all frames come in");

static struct nic* nics[ENDS];

static int switch_stamping(struct net_device* dev, struct ifreq* request, int command) {
    struct nic* nic = netdev_priv(dev);
    struct hwtstamp_config config = {};
    if (command == SIOCSHWTSTAMP) {
        if (copy_from_user(&config, request->ifr_data, sizeof config) != 0) {
            return -EFAULT;
        }
        nic->stamping = config;
    } else if (command != SIOCGHWTSTAMP) {
        return -EOPNOTSUPP;
    }
    return copy_to_user(request->ifr_data, &nic->stamping, sizeof config) != 0 ? -EFAULT : 0;
}

static u16 select_queue(struct net_device* dev, struct sk_buff* frame, struct net_device* upper) {
    const struct nic* nic = netdev_priv(dev);
    return nic->model->segments_on_queue_0 && skb_is_gso(frame) ? 0
                                                                : netdev_pick_tx(dev, frame, NULL);
}

static const struct net_device_ops device_ops = {.ndo_start_xmit = wire_send,
                                                 .ndo_select_queue = select_queue,
                                                 .ndo_setup_tc = offload_set_up,
                                                 .ndo_eth_ioctl = switch_stamping};

static int make_nic(int end, const struct model* model) {
    struct net_device* dev =
        alloc_netdev_mqs(sizeof(struct nic), "sim%d", NET_NAME_ENUM, ether_setup, NIC_QUEUES, 1);
    if (dev == NULL) {
        return -ENOMEM;
    }
    struct nic* nic = netdev_priv(dev);
    nics[end] = nic;
    nic->dev = dev;
    nic->model = model;
    nic->tap_port = FIRST_TAP_PORT + end;
    nic->crystal_ppb = crystal_ppb[end];
    nic->eee_on = model->eee;
    nic->receive_delay = USUAL_RECEIVE_DELAY;
    spin_lock_init(&nic->lock);
    wire_init(nic);
    link_init(nic);

    const u8 address[ETH_ALEN] = {0x02, 0, 0, 0, 0x03, end + 1};
    eth_hw_addr_set(dev, address);
    snprintf(dev->name, sizeof dev->name, "sim%d", end);
    dev->netdev_ops = &device_ops;
    dev->ethtool_ops = &nic_ethtool_ops;
    struct platform_device* parent =
        model->device_name != NULL
            ? platform_device_register_simple(model->device_name, PLATFORM_DEVID_NONE, NULL, 0)
            : platform_device_register_simple("virtual-nic", end, NULL, 0);
    if (IS_ERR(parent)) {
        return (int)PTR_ERR(parent);
    }
    nic->parent = parent;
    SET_NETDEV_DEV(dev, &parent->dev);
    const int error =
        clock_register(nic, ktime_get_real() + (end == 0 ? clock_ahead_s * NSEC_PER_SEC : 0));
    return error != 0 ? error : interrupts_request(nic);
}

static void remove_all(void) {
    for (int end = 0; end < ENDS && nics[end] != NULL; end++) {
        if (nics[end]->dev->reg_state == NETREG_REGISTERED) {
            unregister_netdev(nics[end]->dev);
        }
    }
    for (int end = 0; end < ENDS && nics[end] != NULL; end++) {
        link_stop(nics[end]);
    }
    for (int end = 0; end < ENDS && nics[end] != NULL; end++) {
        interrupts_free(nics[end]);
        if (nics[end]->clock != NULL) {
            ptp_clock_unregister(nics[end]->clock);
        }
        platform_device_unregister(nics[end]->parent);
        free_netdev(nics[end]->dev);
    }
    tap_exit();
}

static int __init make_all(void) {
    const struct model* model = model_named(like);
    if (model == NULL) {
        return -EINVAL;
    }
    int error = tap_init();
    for (int end = 0; end < ENDS && error == 0; end++) {
        error = make_nic(end, end == 0 ? model : model_named(far_end));
    }
    for (int end = 0; end < ENDS && error == 0; end++) {
        nics[end]->peer = nics[ENDS - 1 - end];
        error = register_netdev(nics[end]->dev);
    }
    if (error != 0) {
        remove_all();
    }
    return error;
}

module_init(make_all);
module_exit(remove_all);
MODULE_DESCRIPTION("A cabled pair of NICs with launch time, for Taktlab's tests");
MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

#include <linux/ethtool.h>
#include <linux/linkmode.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 11, 0)
typedef struct kernel_ethtool_ts_info stamping_offer;
typedef struct ethtool_keee eee_state;
#else
typedef struct ethtool_ts_info stamping_offer;
typedef struct ethtool_eee eee_state;
#endif

/* stmmac counts its delay in units of 256 cycles of its clock. */
enum { CLOCK_MHZ = 125, CYCLES_PER_UNIT = 256, LEAST_DELAY_UNITS = 16, MOST_DELAY_UNITS = 255 };

static void get_driver(struct net_device* dev, struct ethtool_drvinfo* info) {
    const struct nic* nic = netdev_priv(dev);
    strscpy(info->driver, nic->model->driver, sizeof info->driver);
    strscpy(info->fw_version, "virtual", sizeof info->fw_version);
}

static int get_stamping(struct net_device* dev, stamping_offer* offer) {
    const struct nic* nic = netdev_priv(dev);
    offer->so_timestamping = SOF_TIMESTAMPING_TX_SOFTWARE | SOF_TIMESTAMPING_RX_SOFTWARE |
                             SOF_TIMESTAMPING_SOFTWARE | SOF_TIMESTAMPING_TX_HARDWARE |
                             SOF_TIMESTAMPING_RX_HARDWARE | SOF_TIMESTAMPING_RAW_HARDWARE;
    offer->phc_index = ptp_clock_index(nic->clock);
    offer->tx_types = BIT(HWTSTAMP_TX_OFF) | BIT(HWTSTAMP_TX_ON);
    offer->rx_filters =
        BIT(HWTSTAMP_FILTER_NONE) | BIT(HWTSTAMP_FILTER_ALL) | BIT(HWTSTAMP_FILTER_PTP_V2_EVENT);
    return 0;
}

static int get_link_settings(struct net_device* dev, struct ethtool_link_ksettings* settings) {
    settings->base.speed = SPEED_1000;
    settings->base.duplex = DUPLEX_FULL;
    return 0;
}

static int get_eee(struct net_device* dev, eee_state* eee) {
    const struct nic* nic = netdev_priv(dev);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 11, 0)
    linkmode_set_bit(ETHTOOL_LINK_MODE_1000baseT_Full_BIT, eee->supported);
#else
    eee->supported = SUPPORTED_1000baseT_Full;
#endif
    eee->eee_enabled = nic->eee_on;
    return nic->model->eee ? 0 : -EOPNOTSUPP;
}

static int set_eee(struct net_device* dev, eee_state* eee) {
    struct nic* nic = netdev_priv(dev);
    if (nic->eee_on != (eee->eee_enabled != 0)) {
        nic->eee_on = !nic->eee_on;
        link_reset(nic);
    }
    return 0;
}

static int get_coalescing(struct net_device* dev, struct ethtool_coalesce* settings,
                          struct kernel_ethtool_coalesce* more, struct netlink_ext_ack* errors) {
    const struct nic* nic = netdev_priv(dev);
    settings->rx_coalesce_usecs = nic->model->rounds_coalescing
                                      ? nic->receive_delay * CYCLES_PER_UNIT / CLOCK_MHZ
                                      : nic->receive_delay;
    return 0;
}

static int set_coalescing(struct net_device* dev, struct ethtool_coalesce* settings,
                          struct kernel_ethtool_coalesce* more, struct netlink_ext_ack* errors) {
    struct nic* nic = netdev_priv(dev);
    const u32 units = settings->rx_coalesce_usecs * CLOCK_MHZ / CYCLES_PER_UNIT;
    if (nic->model->rounds_coalescing && (units < LEAST_DELAY_UNITS || units > MOST_DELAY_UNITS)) {
        return -EINVAL;
    }
    nic->receive_delay = nic->model->rounds_coalescing ? units : settings->rx_coalesce_usecs;
    return 0;
}

const struct ethtool_ops nic_ethtool_ops = {.supported_coalesce_params = ETHTOOL_COALESCE_RX_USECS,
                                            .get_drvinfo = get_driver,
                                            .get_link = ethtool_op_get_link,
                                            .get_ts_info = get_stamping,
                                            .get_link_ksettings = get_link_settings,
                                            .get_eee = get_eee,
                                            .set_eee = set_eee,
                                            .get_coalesce = get_coalescing,
                                            .set_coalesce = set_coalescing};

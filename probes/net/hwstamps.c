#include "net/hwstamps.h"

#include "net/nic.h"

#include <linux/net_tstamp.h>
#include <linux/sockios.h>
#include <stdio.h>
#include <string.h>

static int* setting_of(struct hwtstamp_config* config, enum hwstamps_direction direction) {
    return direction == HWSTAMPS_TRANSMIT ? &config->tx_type : &config->rx_filter;
}

static bool stamps_all(const struct hwtstamp_config* config, enum hwstamps_direction direction) {
    return direction == HWSTAMPS_TRANSMIT ? config->tx_type != HWTSTAMP_TX_OFF
                                          : config->rx_filter == HWTSTAMP_FILTER_ALL;
}

static bool check_offer(const char* interface, enum hwstamps_direction direction,
                        struct facts* facts, struct failure* failure) {
    struct ethtool_ts_info offer;
    if (!nic_read_stamping(interface, &offer, failure)) {
        return false;
    }
    const bool transmit = direction == HWSTAMPS_TRANSMIT;
    if ((offer.so_timestamping &
         (transmit ? SOF_TIMESTAMPING_TX_HARDWARE : SOF_TIMESTAMPING_RX_HARDWARE)) == 0) {
        return failure_set(
            failure,
            "%s has no hardware %s timestamps: see `ethtool -T %s`. Use a NIC that has "
            "them, or --stamps software.",
            interface, transmit ? "transmit" : "receive", interface);
    }
    if (offer.phc_index >= 0) {
        facts_add(facts, "phc", "%d", offer.phc_index);
    }
    return true;
}

bool hwstamps_enable(struct hwstamps* stamps, const char* interface,
                     enum hwstamps_direction direction, struct facts* facts,
                     struct failure* failure) {
    if (!check_offer(interface, direction, facts, failure)) {
        return false;
    }
    struct hwtstamp_config config = {0};
    int error = nic_ioctl(interface, SIOCGHWTSTAMP, &config);
    if (error != 0) {
        return failure_set(
            failure,
            "cannot read how %s timestamps (SIOCGHWTSTAMP), so a change could not be "
            "put back: %s. Try --stamps software.",
            interface, strerror(error));
    }
    if (stamps_all(&config, direction)) {
        return true;
    }
    int* setting = setting_of(&config, direction);
    const int before = *setting;
    if (direction == HWSTAMPS_TRANSMIT) {
        *setting = HWTSTAMP_TX_ON;
    } else {
        *setting = HWTSTAMP_FILTER_ALL;
    }
    error = nic_ioctl(interface, SIOCSHWTSTAMP, &config);
    if (error != 0) {
        return failure_set(
            failure,
            "cannot make %s timestamp every frame (SIOCSHWTSTAMP): %s. It needs root or "
            "CAP_NET_ADMIN, and some NICs timestamp only PTP: see `ethtool -T %s`.",
            interface, strerror(error), interface);
    }
    *stamps = (struct hwstamps){interface, direction, before};
    if (nic_ioctl(interface, SIOCGHWTSTAMP, &config) != 0 || !stamps_all(&config, direction)) {
        return failure_set(
            failure,
            "%s accepted hardware timestamps for every frame, but they do not read back "
            "as set. Try --stamps software.",
            interface);
    }
    return true;
}

void hwstamps_restore(struct hwstamps* stamps) {
    const char* interface = stamps->changed_interface;
    if (interface == NULL) {
        return;
    }
    stamps->changed_interface = NULL;
    /* Read afresh: another probe may have widened the other direction meanwhile. */
    struct hwtstamp_config config = {0};
    int error = nic_ioctl(interface, SIOCGHWTSTAMP, &config);
    if (error == 0) {
        *setting_of(&config, stamps->direction) = stamps->before;
        error = nic_ioctl(interface, SIOCSHWTSTAMP, &config);
    }
    if (error != 0) {
        fprintf(stderr,
                "warning: cannot put back the hardware timestamps of %s: %s. See `hwstamp_ctl -i "
                "%s`.\n",
                interface, strerror(error), interface);
    }
}

void hwstamps_describe(const char* interface, struct facts* facts) {
    struct hwtstamp_config config = {0};
    if (nic_ioctl(interface, SIOCGHWTSTAMP, &config) == 0) {
        facts_add(facts, "stamping", "%d,%d", config.tx_type, config.rx_filter);
    }
}

bool hwstamps_set(const char* interface, int transmit, int receive, struct failure* failure) {
    struct hwtstamp_config config = {.tx_type = transmit, .rx_filter = receive};
    const int error = nic_ioctl(interface, SIOCSHWTSTAMP, &config);
    return error == 0 ||
           failure_set(failure,
                       "cannot switch the hardware timestamps of %s: %s. See `ethtool -T %s`.",
                       interface, strerror(error), interface);
}

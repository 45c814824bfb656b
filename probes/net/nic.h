/* What a network interface's driver says of itself. The interface need not be up. */
#ifndef TAKT_NET_NIC_H
#define TAKT_NET_NIC_H

#include "base/failure.h"

#include <linux/ethtool.h>

/* An ioctl whose request carries a pointer. Returns 0 or an errno. */
int nic_ioctl(const char* name, unsigned long command, void* data);

/* False if the driver does not say, as loopback's does not. */
bool nic_read_driver(const char* name, struct ethtool_drvinfo* driver);

bool nic_read_stamping(const char* name, struct ethtool_ts_info* stamping, struct failure* failure);

#endif

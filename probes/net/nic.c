#include "net/nic.h"

#include <errno.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

int nic_ioctl(const char* name, unsigned long command, void* data) {
    struct ifreq request = {.ifr_data = data};
    if (strlen(name) >= sizeof request.ifr_name) {
        return ENODEV;
    }
    memcpy(request.ifr_name, name, strlen(name) + 1);
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        return errno;
    }
    const int error = ioctl(fd, command, &request) == 0 ? 0 : errno;
    close(fd);
    return error;
}

bool nic_read_driver(const char* name, struct ethtool_drvinfo* driver) {
    *driver = (struct ethtool_drvinfo){.cmd = ETHTOOL_GDRVINFO};
    return nic_ioctl(name, SIOCETHTOOL, driver) == 0;
}

bool nic_read_stamping(const char* name, struct ethtool_ts_info* stamping,
                       struct failure* failure) {
    *stamping = (struct ethtool_ts_info){.cmd = ETHTOOL_GET_TS_INFO};
    const int error = nic_ioctl(name, SIOCETHTOOL, stamping);
    return error == 0 ||
           failure_set(failure, "cannot ask the interface %s about its timestamps: %s. %s", name,
                       strerror(error),
                       error == ENODEV ? "`ip link` lists them." : "Compare with `ethtool -T`.");
}

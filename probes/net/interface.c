#include "net/interface.h"

#include <errno.h>
#include <net/if_arp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool interface_check_named(const char* name, struct interface_needs needs,
                           struct failure* failure) {
    if (name != NULL) {
        return true;
    }
    if (needs.address != NULL) {
        return failure_set(failure, "%s could be on any link. Add --interface NAME.",
                           needs.address);
    }
    if (needs.vlan) {
        return failure_set(failure, "--vlan needs --interface, to name the link that carries it.");
    }
    return !needs.hardware_stamps ||
           failure_set(failure, "--stamps hardware needs --interface, to name the NIC.");
}

static bool query(int fd, const char* name, struct interface* interface, int* flags) {
    struct ifreq request = {0};
    if (strlen(name) >= sizeof request.ifr_name) {
        errno = ENODEV;
        return false;
    }
    memcpy(request.ifr_name, name, strlen(name));
    memcpy(interface->name, request.ifr_name, sizeof interface->name);

    struct ifreq index = request;
    struct ifreq mtu = request;
    struct ifreq hardware = request;
    if (ioctl(fd, SIOCGIFINDEX, &index) != 0 || ioctl(fd, SIOCGIFMTU, &mtu) != 0 ||
        ioctl(fd, SIOCGIFHWADDR, &hardware) != 0 || ioctl(fd, SIOCGIFFLAGS, &request) != 0) {
        return false;
    }
    interface->index = index.ifr_ifindex;
    interface->mtu = mtu.ifr_mtu;
    interface->is_ethernet = hardware.ifr_hwaddr.sa_family == ARPHRD_ETHER ||
                             hardware.ifr_hwaddr.sa_family == ARPHRD_LOOPBACK;
    memcpy(interface->mac, hardware.ifr_hwaddr.sa_data, sizeof interface->mac);
    *flags = request.ifr_flags;
    return true;
}

bool interface_find(const char* name, struct interface* interface, struct failure* failure) {
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        return failure_set(failure, "cannot open a socket: %s.", strerror(errno));
    }
    int flags = 0;
    const bool found = query(fd, name, interface, &flags);
    const int error = errno;
    close(fd);

    if (!found) {
        return failure_set(failure, "cannot use the interface %s: %s. `ip link` lists them.", name,
                           strerror(error));
    }
    if ((flags & IFF_UP) == 0) {
        return failure_set(failure, "%s is down. Try `ip link set %s up`.", name, name);
    }
    if ((flags & IFF_RUNNING) == 0) {
        return failure_set(
            failure, "%s has no carrier. Check the cable, or wait for the link to come up.", name);
    }
    return true;
}

#include "net/sockopt.h"

#include <errno.h>
#include <linux/net_tstamp.h>
#include <net/if.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

struct setting {
    const char* name;
    int level;
    int option;
    int option_to_read;
    const void* value;
    socklen_t length;
    const char* remedy;
};

static bool apply(int fd, const struct setting* setting, struct failure* failure) {
    if (setsockopt(fd, setting->level, setting->option, setting->value, setting->length) != 0) {
        return failure_set(failure, "cannot set %s: %s. %s", setting->name, strerror(errno),
                           setting->remedy);
    }
    char in_force[IF_NAMESIZE] = {0};
    socklen_t length = sizeof in_force;
    if (getsockopt(fd, setting->level, setting->option_to_read, in_force, &length) != 0 ||
        memcmp(in_force, setting->value, setting->length) != 0) {
        return failure_set(failure, "the kernel accepted %s, but it does not read back as set.",
                           setting->name);
    }
    return true;
}

bool sockopt_bind_to_device(int fd, const char* name, struct failure* failure) {
    const struct setting setting = {.name = "the interface (SO_BINDTODEVICE)",
                                    .level = SOL_SOCKET,
                                    .option = SO_BINDTODEVICE,
                                    .option_to_read = SO_BINDTODEVICE,
                                    .value = name,
                                    .length = (socklen_t)strnlen(name, IF_NAMESIZE - 1) + 1,
                                    .remedy = "Before Linux 5.7 it needs root or CAP_NET_RAW."};
    return apply(fd, &setting, failure);
}

bool sockopt_set_dscp(int fd, bool ipv6, int dscp, struct failure* failure) {
    const int traffic_class = dscp << 2; /* The low two bits are ECN's. */
    const int option = ipv6 ? IPV6_TCLASS : IP_TOS;
    const struct setting setting = {.name = ipv6 ? "the DSCP (IPV6_TCLASS)" : "the DSCP (IP_TOS)",
                                    .level = ipv6 ? SOL_IPV6 : SOL_IP,
                                    .option = option,
                                    .option_to_read = option,
                                    .value = &traffic_class,
                                    .length = sizeof traffic_class,
                                    .remedy = "Try without --dscp."};
    return apply(fd, &setting, failure);
}

bool sockopt_set_priority(int fd, int priority, struct failure* failure) {
    const struct setting setting = {.name = "the priority (SO_PRIORITY)",
                                    .level = SOL_SOCKET,
                                    .option = SO_PRIORITY,
                                    .option_to_read = SO_PRIORITY,
                                    .value = &priority,
                                    .length = sizeof priority,
                                    .remedy = "Above 6 it needs root or CAP_NET_ADMIN."};
    return apply(fd, &setting, failure);
}

bool sockopt_enable_txtime(int fd, struct failure* failure) {
    const struct sock_txtime txtime = {.clockid = CLOCK_TAI, .flags = SOF_TXTIME_REPORT_ERRORS};
    const struct setting setting = {
        .name = "launch times (SO_TXTIME)",
        .level = SOL_SOCKET,
        .option = SO_TXTIME,
        .option_to_read = SO_TXTIME,
        .value = &txtime,
        .length = sizeof txtime,
        .remedy = "They need root or CAP_NET_ADMIN, and Linux 4.19 or later."};
    return apply(fd, &setting, failure);
}

static bool enable_stamps(int fd, int flags, const char* name, const char* remedy,
                          struct failure* failure) {
    const struct setting setting = {
        .name = name,
        .level = SOL_SOCKET,
        .option = SO_TIMESTAMPING,
        /* On a 32-bit CPU the option is the _NEW one, which many kernels cannot read back. */
        .option_to_read = SO_TIMESTAMPING_OLD,
        .value = &flags,
        .length = sizeof flags,
        .remedy = remedy};
    return apply(fd, &setting, failure);
}

bool sockopt_enable_transmit_stamps(int fd, int extras, struct failure* failure) {
    const bool hardware = (extras & SOCKOPT_STAMPS_HARDWARE) != 0;
    int flags = SOF_TIMESTAMPING_TX_SOFTWARE | SOF_TIMESTAMPING_SOFTWARE;
    if (hardware) {
        flags |= SOF_TIMESTAMPING_TX_HARDWARE | SOF_TIMESTAMPING_RAW_HARDWARE |
                 SOF_TIMESTAMPING_OPT_TX_SWHW;
    }
    if ((extras & SOCKOPT_STAMPS_STAGES) != 0) {
        flags |= SOF_TIMESTAMPING_TX_SCHED;
    }
    if ((extras & SOCKOPT_STAMPS_NUMBERED) != 0) {
        flags |= SOF_TIMESTAMPING_OPT_TSONLY | SOF_TIMESTAMPING_OPT_ID | SOF_TIMESTAMPING_TX_SCHED;
    }
    if ((extras & SOCKOPT_STAMPS_REPLIES) != 0) {
        flags |= SOF_TIMESTAMPING_RX_SOFTWARE | (hardware ? SOF_TIMESTAMPING_RX_HARDWARE : 0);
    }
    return enable_stamps(fd, flags, "transmit timestamps (SO_TIMESTAMPING)",
                         "On a 32-bit CPU they need Linux 5.1 or later. Try --stamps none.",
                         failure);
}

bool sockopt_enable_receive_stamps(int fd, bool hardware, struct failure* failure) {
    const int flags = hardware ? SOF_TIMESTAMPING_RX_HARDWARE | SOF_TIMESTAMPING_RAW_HARDWARE
                               : SOF_TIMESTAMPING_RX_SOFTWARE | SOF_TIMESTAMPING_SOFTWARE;
    return enable_stamps(fd, flags, "receive timestamps (SO_TIMESTAMPING)",
                         "On a 32-bit CPU they need Linux 5.1 or later.", failure);
}

static bool switch_on(int fd, bool ipv6, int option, const char* name, struct failure* failure) {
    const int on = 1;
    const struct setting setting = {.name = name,
                                    .level = ipv6 ? SOL_IPV6 : SOL_IP,
                                    .option = option,
                                    .option_to_read = option,
                                    .value = &on,
                                    .length = sizeof on,
                                    .remedy = "Check whether a sandbox filters socket options."};
    return apply(fd, &setting, failure);
}

bool sockopt_enable_icmp_errors(int fd, bool ipv6, struct failure* failure) {
    return switch_on(fd, ipv6, ipv6 ? IPV6_RECVERR : IP_RECVERR, "reports of ICMP errors", failure);
}

bool sockopt_enable_destinations(int fd, bool ipv6, struct failure* failure) {
    return switch_on(fd, ipv6, ipv6 ? IPV6_RECVPKTINFO : IP_PKTINFO,
                     "reports of each datagram's destination", failure);
}

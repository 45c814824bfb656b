/* The socket options that bear on timing. Each fails unless it reads back as asked. */
#ifndef TAKT_NET_SOCKOPT_H
#define TAKT_NET_SOCKOPT_H

#include "base/failure.h"

bool sockopt_bind_to_device(int fd, const char* name, struct failure* failure);

/* For UDP. On IPv4 it overwrites the priority, so set that afterwards. */
bool sockopt_set_dscp(int fd, bool ipv6, int dscp, struct failure* failure);
bool sockopt_set_priority(int fd, int priority, struct failure* failure);

/* Launch times on CLOCK_TAI, with etf's drops reported on the error queue. */
bool sockopt_enable_txtime(int fd, struct failure* failure);

enum sockopt_stamps {
    SOCKOPT_STAMPS_HARDWARE = 1, /* the NIC's too */
    SOCKOPT_STAMPS_STAGES = 2,   /* one from ahead of the qdisc too */
    SOCKOPT_STAMPS_REPLIES = 4,  /* the same kinds on what the socket receives */
    SOCKOPT_STAMPS_NUMBERED = 8  /* with a number in place of the frame: see net/tickets.h */
};

/* The driver's software transmit timestamps, each on the error queue with a copy of its frame, and
 * those that the sockopt_stamps bits add. */
bool sockopt_enable_transmit_stamps(int fd, int extras, struct failure* failure);

/* Software ones, or else hardware ones. */
bool sockopt_enable_receive_stamps(int fd, bool hardware, struct failure* failure);

/* ICMP errors on the error queue. Each also fails one send or receive, with nothing sent. */
bool sockopt_enable_icmp_errors(int fd, bool ipv6, struct failure* failure);

/* With each datagram, the address that it was sent to (IP_PKTINFO or IPV6_PKTINFO). */
bool sockopt_enable_destinations(int fd, bool ipv6, struct failure* failure);

#endif

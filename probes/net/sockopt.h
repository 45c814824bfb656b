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

/* The driver's software transmit stamps, each on the error queue with a copy of its frame. With
 * `hardware` the NIC's come too, and with `stages` one from ahead of the qdisc. */
bool sockopt_enable_transmit_stamps(int fd, bool hardware, bool stages, struct failure* failure);

/* Software ones, or else hardware ones. */
bool sockopt_enable_receive_stamps(int fd, bool hardware, struct failure* failure);

#endif

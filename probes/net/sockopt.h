/* The socket options that bear on timing. Each fails unless it reads back as asked. */
#ifndef TAKT_NET_SOCKOPT_H
#define TAKT_NET_SOCKOPT_H

#include "base/failure.h"

bool sockopt_bind_to_device(int fd, const char* name, struct failure* failure);
bool sockopt_set_priority(int fd, int priority, struct failure* failure);

/* Launch times on CLOCK_TAI, with etf's drops reported on the error queue. */
bool sockopt_enable_txtime(int fd, struct failure* failure);

/* The driver's software transmit stamps, each on the error queue with a copy of its frame. */
bool sockopt_enable_stamps(int fd, struct failure* failure);

#endif

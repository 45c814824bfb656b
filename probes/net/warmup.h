/* The kernel switches software receive timestamps on from a work queue, some time after the first
 * socket asks for them. Frames that come before then have none. */
#ifndef TAKT_NET_WARMUP_H
#define TAKT_NET_WARMUP_H

#include "base/facts.h"
#include "base/failure.h"

/* Call it once a socket has asked. Sends itself datagrams over loopback until one has a timestamp;
 * where loopback carries nothing, it can only wait a while. Adds stamps_confirmed, yes or no. */
bool warmup_await_stamps(struct facts* facts, struct failure* failure);

#endif

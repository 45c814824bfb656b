/* The kernel's SO_TIMESTAMPING timestamps of one frame. */
#ifndef TAKT_NET_STAMPS_H
#define TAKT_NET_STAMPS_H

#include <stdint.h>
#include <sys/socket.h>

/* Each is TAKT_SAMPLE_MISSING unless the kernel gave it. */
struct stamps {
    int64_t software_ns; /* on CLOCK_REALTIME */
    int64_t hardware_ns; /* on the NIC's clock */
};

/* From what recvmsg filled in. */
struct stamps stamps_read(struct msghdr* message);

#endif

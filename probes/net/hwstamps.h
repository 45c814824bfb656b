/* A NIC's switch for hardware timestamps. It is device-wide and ptp4l uses it too, so it is only
 * ever widened, and only what was widened is put back. */
#ifndef TAKT_NET_HWSTAMPS_H
#define TAKT_NET_HWSTAMPS_H

#include "base/facts.h"
#include "base/failure.h"

enum hwstamps_direction { HWSTAMPS_TRANSMIT, HWSTAMPS_RECEIVE };

/* Start from all zeros. */
struct hwstamps {
    const char* changed_interface; /* NULL if there is nothing to put back */
    enum hwstamps_direction direction;
    int before;
};

/* Fails unless the NIC then timestamps every frame in that direction. Adds phc. The name must last
 * until hwstamps_restore, which is due even after a failure. */
bool hwstamps_enable(struct hwstamps* stamps, const char* interface,
                     enum hwstamps_direction direction, struct facts* facts,
                     struct failure* failure);

/* Warns on standard error if it cannot. */
void hwstamps_restore(struct hwstamps* stamps);

/* Adds `stamping`, the switch as TX,RX in the kernel's numbers, if the NIC has one. */
void hwstamps_describe(const char* interface, struct facts* facts);
bool hwstamps_set(const char* interface, int transmit, int receive, struct failure* failure);

#endif

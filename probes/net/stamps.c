#include "net/stamps.h"

#include "base/nanos.h"
#include "wire/record.h"

#include <string.h>

enum { AT_SOFTWARE = 0, AT_HARDWARE = 2, STAMP_COUNT = 3 };

static int64_t nanos_or_missing(struct timespec time) {
    const int64_t time_ns = nanos_from_timespec(time);
    return time_ns == 0 ? TAKT_SAMPLE_MISSING : time_ns;
}

struct stamps stamps_read(struct msghdr* message) {
    struct timespec times[STAMP_COUNT] = {0};
    for (struct cmsghdr* part = CMSG_FIRSTHDR(message); part != NULL;
         part = CMSG_NXTHDR(message, part)) {
        if (part->cmsg_level == SOL_SOCKET && part->cmsg_type == SO_TIMESTAMPING &&
            part->cmsg_len >= CMSG_LEN(sizeof times)) {
            memcpy(times, CMSG_DATA(part), sizeof times);
        }
    }
    return (struct stamps){.software_ns = nanos_or_missing(times[AT_SOFTWARE]),
                           .hardware_ns = nanos_or_missing(times[AT_HARDWARE])};
}

#include "tune/phc.h"

#include "base/nanos.h"
#include "tune/date.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

enum { READINGS = 25 };

static int open_clock(int index, int flags) {
    char path[32];
    snprintf(path, sizeof path, "/dev/ptp%d", index);
    return open(path, flags | O_CLOEXEC);
}

/* The kernel's FD_TO_CLOCKID, which no header exports. */
static clockid_t clock_of(int fd) {
    return (clockid_t)(~(unsigned)fd << 3 | 3U);
}

static bool read_offset(clockid_t clock, int64_t* offset_ns) {
    struct nanos_lead lead;
    const bool done = nanos_read_lead(clock, CLOCK_TAI, READINGS, &lead);
    *offset_ns = lead.ns;
    return done;
}

void phc_describe(int index, struct facts* facts) {
    /* Most kernels give the frequency only to one who could also set it. */
    int fd = open_clock(index, O_RDWR);
    if (fd < 0) {
        fd = open_clock(index, O_RDONLY);
    }
    if (fd < 0) {
        return;
    }
    int64_t offset_ns = 0;
    if (read_offset(clock_of(fd), &offset_ns)) {
        facts_add(facts, "phc_minus_tai_ns", "%" PRId64, offset_ns);
    }
    struct timex state = {.modes = 0};
    if (clock_adjtime(clock_of(fd), &state) >= 0) {
        facts_add(facts, "phc_frequency", "%" PRId64, (int64_t)state.freq);
    }
    close(fd);
}

static int open_to_set(int index, struct failure* failure) {
    const int fd = open_clock(index, O_RDWR);
    if (fd < 0) {
        failure_set(failure, "cannot open /dev/ptp%d: %s. It needs root.", index, strerror(errno));
    }
    return fd;
}

/* Some drivers cannot step by years, and a step is the more exact. So it is set first, if need be.
 */
static bool move_clock(clockid_t clock, int64_t wanted_ns) {
    int64_t offset_ns = 0;
    if (!read_offset(clock, &offset_ns)) {
        return false;
    }
    if (imaxabs(offset_ns - wanted_ns) > NS_PER_S) {
        const int64_t time_ns = nanos_now(CLOCK_TAI) + wanted_ns;
        const struct timespec time = {.tv_sec = time_ns / NS_PER_S,
                                      .tv_nsec = (long)(time_ns % NS_PER_S)};
        if (clock_settime(clock, &time) != 0 || !read_offset(clock, &offset_ns)) {
            return false;
        }
    }
    return date_step(clock, wanted_ns - offset_ns);
}

bool phc_set_offset(int index, int64_t offset_ns, struct failure* failure) {
    const int fd = open_to_set(index, failure);
    if (fd < 0) {
        return false;
    }
    const bool done =
        move_clock(clock_of(fd), offset_ns) ||
        failure_set(failure, "cannot set the time of /dev/ptp%d: %s. Is its interface up?", index,
                    strerror(errno));
    close(fd);
    return done;
}

bool phc_set_frequency(int index, int64_t frequency, struct failure* failure) {
    const int fd = open_to_set(index, failure);
    if (fd < 0) {
        return false;
    }
    struct timex wanted = {.modes = ADJ_FREQUENCY, .freq = (long)frequency};
    struct timex in_force = {.modes = 0};
    bool done = true;
    if (clock_adjtime(clock_of(fd), &wanted) < 0 || clock_adjtime(clock_of(fd), &in_force) < 0) {
        done = failure_set(failure,
                           "cannot set the frequency of /dev/ptp%d: %s. Give the phc_frequency "
                           "that `takt-probe clocks` printed.",
                           index, strerror(errno));
    } else if (in_force.freq != frequency) {
        done = failure_set(failure,
                           "the frequency of /dev/ptp%d does not read back as set. Is ptp4l or "
                           "phc2sys steering it?",
                           index);
    }
    close(fd);
    return done;
}

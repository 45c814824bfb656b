#include "net/warmup.h"

#include "base/nanos.h"
#include "net/address.h"
#include "net/sockopt.h"
#include "net/stamps.h"
#include "wire/record.h"

#include <poll.h>
#include <stdalign.h>
#include <unistd.h>

enum { MAX_TRIES = 1000, ARRIVAL_LIMIT_MS = 200, CONTROL_BYTES = 256 };
enum outcome { STAMPED, UNSTAMPED, NO_LOOPBACK };

static const int64_t retry_ns = 2 * NS_PER_MS;
static const int64_t blind_wait_ns = 200 * NS_PER_MS;

static bool connect_to_itself(int fd) {
    union address self = {.ipv4 = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}};
    socklen_t length = sizeof self.ipv4;
    struct failure ignored;
    /* Tied to lo, so that with lo down nothing follows the default route. */
    return sockopt_bind_to_device(fd, "lo", &ignored) && bind(fd, &self.any, length) == 0 &&
           getsockname(fd, &self.any, &length) == 0 && connect(fd, &self.any, length) == 0 &&
           sockopt_enable_receive_stamps(fd, false, &ignored);
}

static enum outcome try_once(int fd) {
    char byte = 0;
    alignas(struct cmsghdr) char control[CONTROL_BYTES];
    struct iovec data = {.iov_base = &byte, .iov_len = sizeof byte};
    struct msghdr message = {.msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct pollfd arrival = {.fd = fd, .events = POLLIN};
    if (send(fd, &byte, sizeof byte, 0) < 0 || poll(&arrival, 1, ARRIVAL_LIMIT_MS) != 1 ||
        recvmsg(fd, &message, 0) < 0) {
        return NO_LOOPBACK;
    }
    return stamps_read(&message).software_ns == TAKT_SAMPLE_MISSING ? UNSTAMPED : STAMPED;
}

bool warmup_await_stamps(struct facts* facts, struct failure* failure) {
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    enum outcome outcome = fd >= 0 && connect_to_itself(fd) ? try_once(fd) : NO_LOOPBACK;
    for (int tries = 1; outcome == UNSTAMPED && tries < MAX_TRIES; tries++) {
        nanos_sleep_for(retry_ns);
        outcome = try_once(fd);
    }
    if (fd >= 0) {
        close(fd);
    }
    if (outcome == UNSTAMPED) {
        return failure_set(failure, "the kernel accepted receive timestamps, but gives none. Check "
                                    "that no real-time task is starving its kworker threads.");
    }
    if (outcome == NO_LOOPBACK) {
        nanos_sleep_for(blind_wait_ns);
    }
    facts_add(facts, "stamps_confirmed", "%s", outcome == STAMPED ? "yes" : "no");
    return true;
}

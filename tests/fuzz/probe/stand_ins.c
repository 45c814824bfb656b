#include "tests/fuzz/probe/stand_ins.h"

#include "guard/process.h"
#include "net/address.h"
#include "net/payload.h"
#include "record/recorder.h"
#include "tests/fuzz/probe/targets.h"

#include <errno.h>
#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <time.h>

/* Declares and begins the function to which the linker's --wrap sends calls of that name. */
#define STAND_IN(type, name, parameters)                                                           \
    type stand_in_##name parameters __asm__("__wrap_" #name);                                      \
    type stand_in_##name parameters

/* NOLINTBEGIN(misc-unused-parameters): they are the replaced functions' */
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { HEAD_BYTES = 3 };

static struct network {
    const uint8_t* next;
    size_t left;
    int64_t delivered;
    uint8_t last_host;
    size_t last_length;
    int64_t now_ns;
} network;

void stand_ins_deliver(const uint8_t* datagrams, size_t length) {
    network = (struct network){.next = datagrams, .left = length};
}

int64_t stand_ins_delivered(void) {
    return network.delivered;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

STAND_IN(ssize_t, recv, (int fd, void* buffer, size_t room, int flags)) {
    if (network.left < HEAD_BYTES) {
        errno = EAGAIN;
        return -1;
    }
    const uint8_t* head = network.next;
    const size_t length = smaller(head[1] | (size_t)head[2] << 8, network.left - HEAD_BYTES);
    const size_t kept = smaller(length, room);
    ASAN_UNPOISON_MEMORY_REGION(buffer, room);
    memcpy(buffer, head + HEAD_BYTES, kept);
    /* So that a read past the datagram shows, though it stays within the buffer. */
    ASAN_POISON_MEMORY_REGION((char*)buffer + kept, room - kept);
    network.next += HEAD_BYTES + length;
    network.left -= HEAD_BYTES + length;
    network.delivered++;
    network.last_host = head[0];
    network.last_length = length;
    return (ssize_t)((flags & MSG_TRUNC) != 0 ? length : kept);
}

STAND_IN(ssize_t, recvmsg, (int fd, struct msghdr* message, int flags)) {
    const ssize_t length =
        stand_in_recv(fd, message->msg_iov->iov_base, message->msg_iov->iov_len, flags);
    const struct sockaddr_in source = {.sin_family = AF_INET,
                                       .sin_port = htons(7788),
                                       .sin_addr = {htonl(0xC0000200 | network.last_host)}};
    memcpy(message->msg_name, &source, sizeof source);
    message->msg_controllen = 0;
    return length;
}

/* Only the echo sends: never more than it got, and nothing that another echo would answer. */
STAND_IN(ssize_t, sendmsg, (int fd, const struct msghdr* message, int flags)) {
    const struct iovec* reply = message->msg_iov;
    assert(reply->iov_len == network.last_length);
    assert(!payload_is_request(reply->iov_base, reply->iov_len));
    return (ssize_t)reply->iov_len;
}

STAND_IN(ssize_t, send, (int fd, const void* bytes, size_t length, int flags)) {
    return (ssize_t)length;
}

STAND_IN(int, socket, (int family, int type, int protocol)) {
    return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

STAND_IN(int, fsync, (int fd)) {
    return 0;
}

STAND_IN(int64_t, nanos_now, (clockid_t clock)) {
    return ++network.now_ns;
}

STAND_IN(bool, stop_requested, (void)) {
    return network.left < HEAD_BYTES;
}

STAND_IN(void, recorder_add, (struct recorder * recorder, const struct sample* sample)) {
    assert(sample->track < RECORDER_MAX_TRACKS);
}

STAND_IN(bool, process_start,
         (struct process * process, struct words words, struct failure* failure)) {
    assert(words_valid(words));
    *process = (struct process){.pipes = {-1, -1, -1}};
    return failure_set(failure, "the fuzzer does not start %.200s.", words.bytes);
}

STAND_IN(pid_t, process_reap, (uint32_t * status)) {
    return 0;
}

/* NOLINTEND(misc-unused-parameters) */

#include "round_trip/replies.h"

#include "base/thread.h"
#include "net/backlog.h"
#include "net/stamps.h"
#include "wire/record.h"

#include <endian.h>
#include <errno.h>
#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CONTROL_BYTES = 256 };

/* Under a flood the queue is never empty. */
static const int64_t drain_limit_ns = 250 * NS_PER_MS;

struct replies {
    const struct round_trip_config* config;
    const struct stream* stream;
    int fd;
    pthread_t thread;
    sem_t begun;
    struct recorder* recorder;
    struct tick first_tick;

    /* Written by the sending thread. */
    _Atomic int64_t requests;
    _Atomic int64_t sent_ns[TALLY_WINDOW];
    _Atomic int64_t end_by_ns; /* on CLOCK_MONOTONIC; 0 while the run goes on */

    /* Written by the receiving thread, whose totals nobody else reads until it has ended. */
    atomic_bool any;
    _Atomic int64_t answers;
    struct reply_totals totals;
};

struct datagram {
    uint8_t payload[TAKT_FRAME_TIMED_REPLY_BYTES]; /* its start */
    size_t length;                                 /* of all of it */
    union address source;
    int64_t time_ns;
    struct stamps stamps;
};

struct track replies_track(void) {
    return (struct track){
        "replies", "tai",
        "sequence,time,software,hardware,echo_received,echo_sent,address_high,address_low,port"};
}

/* Returns false if the socket is empty, and is shut or the flags forbid waiting. */
static bool receive(int fd, int flags, struct datagram* datagram) {
    alignas(struct cmsghdr) char control[CONTROL_BYTES];
    struct iovec data = {.iov_base = datagram->payload, .iov_len = sizeof datagram->payload};
    struct msghdr message = {.msg_name = &datagram->source,
                             .msg_namelen = sizeof datagram->source,
                             .msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    datagram->source.any.sa_family = AF_UNSPEC;
    ssize_t length;
    /* Each ICMP error fails one call. The sending thread counts them from the error queue. */
    do {
        length = recvmsg(fd, &message, flags | MSG_TRUNC);
    } while (length < 0 && (errno == EINTR || channel_error_may_be_icmp(errno)));
    datagram->time_ns = nanos_now(CLOCK_TAI);
    if (length < 0 || datagram->source.any.sa_family == AF_UNSPEC) {
        return false;
    }
    datagram->length = (size_t)length;
    datagram->stamps = stamps_read(&message);
    return true;
}

static bool was_sent(const struct replies* replies, struct cycle cycle) {
    const struct period* period = &replies->config->send.schedule.period;
    return cycle.sequence >= 0 && cycle.sequence < atomic_load(&replies->requests) &&
           period_tick_after(period, replies->first_tick, cycle.sequence).time_ns ==
               cycle.intended_ns;
}

static bool is_asked(const struct round_trip_config* config, const union address* source) {
    const union address* asked = &config->send.channel.destination;
    const struct in6_addr asked_ip = address_ip(asked);
    const struct in6_addr source_ip = address_ip(source);
    return config->group || (IN6_ARE_ADDR_EQUAL(&asked_ip, &source_ip) &&
                             address_port(asked) == address_port(source));
}

static int64_t sent_time(const struct replies* replies, int64_t sequence) {
    /* In this order: the place is overwritten just before the count shows it. */
    const int64_t sent_ns = atomic_load(&replies->sent_ns[sequence % TALLY_WINDOW]);
    return atomic_load(&replies->requests) - sequence < TALLY_WINDOW ? sent_ns
                                                                     : TAKT_SAMPLE_MISSING;
}

static void judge(struct replies* replies, const struct datagram* datagram) {
    struct reply_totals* totals = &replies->totals;
    struct cycle cycle;
    struct echo_times echo;
    if (!payload_read_reply(datagram->payload, datagram->length, replies->stream, &cycle, &echo) ||
        !was_sent(replies, cycle)) {
        totals->foreign++;
        return;
    }
    if (!is_asked(replies->config, &datagram->source)) {
        totals->foreign++;
        totals->other_source = datagram->source;
        return;
    }
    const struct timed_reply reply = {address_ip(&datagram->source), cycle,
                                      sent_time(replies, cycle.sequence), datagram->time_ns};
    uint64_t halves[2];
    memcpy(halves, &reply.ip, sizeof halves);
    const struct sample row = {TRACK_REPLIES,
                               {cycle.sequence, datagram->time_ns, datagram->stamps.software_ns,
                                datagram->stamps.hardware_ns, echo.received_ns, echo.sent_ns,
                                (int64_t)be64toh(halves[0]), (int64_t)be64toh(halves[1]),
                                address_port(&datagram->source)}};
    recorder_add(replies->recorder, &row);
    spike_check(cycle.sequence, cycle.intended_ns, reply.sent_ns, datagram->time_ns);
    totals->replies++;
    totals->shortened += (int64_t)datagram->length < replies->config->send.channel.payload_bytes;
    tally_add(&totals->tally, &reply);
    atomic_store_explicit(&replies->answers, totals->tally.answers, memory_order_relaxed);
    atomic_store_explicit(&replies->any, true, memory_order_relaxed);
}

static bool out_of_time(const struct replies* replies) {
    const int64_t end_by_ns = atomic_load(&replies->end_by_ns);
    return end_by_ns != 0 && nanos_now(CLOCK_MONOTONIC) > end_by_ns;
}

static void* run(void* argument) {
    struct replies* replies = argument;
    while (sem_wait(&replies->begun) != 0) {
    }
    /* A real-time thread is not preempted by its equal, so a burst would hold back a request. */
    const int policy = sched_getscheduler(0);
    const bool must_yield = policy == SCHED_FIFO || policy == SCHED_RR;
    struct datagram datagram;
    while (replies->recorder != NULL && receive(replies->fd, 0, &datagram)) {
        judge(replies, &datagram);
        if (out_of_time(replies)) {
            break;
        }
        if (must_yield) {
            sched_yield();
        }
    }
    return NULL;
}

struct replies* replies_create(const struct round_trip_config* config, const struct stream* stream,
                               int fd, struct failure* failure) {
    struct replies* replies = calloc(1, sizeof *replies);
    if (replies == NULL) {
        failure_set(failure, "there is not enough memory to count the replies.");
        return NULL;
    }
    replies->config = config;
    replies->stream = stream;
    replies->fd = fd;
    /* Touches the pages, so that no request waits for one. */
    for (size_t i = 0; i < TALLY_WINDOW; i++) {
        atomic_init(&replies->sent_ns[i], TAKT_SAMPLE_MISSING);
    }
    tally_init(&replies->totals.tally, config);
    sem_init(&replies->begun, 0, 0);
    const int error = thread_start_ordinary(&replies->thread, run, replies);
    if (error != 0) {
        failure_set(failure, "cannot start the receiving thread: %s.", strerror(error));
        replies_destroy(replies);
        return NULL;
    }
    return replies;
}

const pthread_t* replies_thread(const struct replies* replies) {
    return &replies->thread;
}

void replies_begin(struct replies* replies, struct recorder* recorder, struct tick first_tick) {
    replies->recorder = recorder;
    replies->first_tick = first_tick;
    if (!replies->config->busy_poll) {
        sem_post(&replies->begun);
    }
}

void replies_poll(struct replies* replies) {
    struct datagram datagram;
    if (receive(replies->fd, MSG_DONTWAIT, &datagram)) {
        judge(replies, &datagram);
    }
}

void replies_expect(struct replies* replies, int64_t sequence, int64_t sent_ns) {
    atomic_store_explicit(&replies->sent_ns[sequence % TALLY_WINDOW], sent_ns,
                          memory_order_release);
    atomic_store_explicit(&replies->requests, sequence + 1, memory_order_release);
}

bool replies_any(const struct replies* replies) {
    return atomic_load(&replies->any);
}

bool replies_complete(const struct replies* replies, int64_t requests) {
    const int64_t responders =
        replies->config->group ? (int64_t)replies->config->expected.count : 1;
    return responders > 0 && atomic_load(&replies->answers) >= responders * requests;
}

const struct reply_totals* replies_end(struct replies* replies) {
    atomic_store(&replies->end_by_ns, nanos_now(CLOCK_MONOTONIC) + drain_limit_ns);
    sem_post(&replies->begun);
    /* It works on an unconnected socket too, though it then reports ENOTCONN. */
    shutdown(replies->fd, SHUT_RD);
    pthread_join(replies->thread, NULL);
    replies->totals.socket_drops = backlog_drops(replies->fd, false);
    return &replies->totals;
}

void replies_destroy(struct replies* replies) {
    sem_destroy(&replies->begun);
    free(replies);
}

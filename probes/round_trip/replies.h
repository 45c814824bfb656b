/* The thread that takes replies. It does nothing but wait in the receive call, so that a reply's
 * time owes nothing to timers or to the error queue, and no reply holds back a request. */
#ifndef TAKT_ROUND_TRIP_REPLIES_H
#define TAKT_ROUND_TRIP_REPLIES_H

#include "round_trip/tally.h"
#include "send/account.h"

#include <pthread.h>

enum { TRACK_REPLIES = ACCOUNT_TRACKS };

struct reply_totals {
    int64_t replies;
    int64_t foreign;
    int64_t shortened;
    int64_t socket_drops; /* or TAKT_SAMPLE_MISSING */
    /* Where our own frames last came back from, other than the address asked; or AF_UNSPEC. */
    union address other_source;
    struct tally tally;
};

struct replies;

struct track replies_track(void);

/* Starts the thread, as an ordinary one that waits for replies_begin. */
struct replies* replies_create(const struct round_trip_config* config, const struct stream* stream,
                               int fd, struct failure* failure);
const pthread_t* replies_thread(const struct replies* replies);

/* With busy_poll the thread waits on until replies_end, and the caller must use replies_poll. */
void replies_begin(struct replies* replies, struct recorder* recorder, struct tick first_tick);

/* Takes one datagram, if there is one. Never waits. */
void replies_poll(struct replies* replies);

/* Just before the request is sent, as its reply may come before the send returns. */
void replies_expect(struct replies* replies, int64_t sequence, int64_t sent_ns);

bool replies_any(const struct replies* replies);

/* Whether every expected responder has answered this many requests. Never, for a group of unknown
 * size. */
bool replies_complete(const struct replies* replies, int64_t requests);

/* Takes what is still queued, and ends the thread. Due even without replies_begin, and before the
 * socket is closed. The totals last until replies_destroy. */
const struct reply_totals* replies_end(struct replies* replies);
void replies_destroy(struct replies* replies);

#endif

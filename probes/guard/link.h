/* The records of wire/control.h on standard input and output. No call waits: a cut link must not
 * keep the guard from its lease. */
#ifndef TAKT_GUARD_LINK_H
#define TAKT_GUARD_LINK_H

#include "base/failure.h"
#include "guard/queue.h"
#include "wire/control.h"
#include "wire/record.h"

#include <poll.h>

enum { LINK_WATCHES = 2 };

struct link {
    int input_flags;
    int output_flags;
    bool input_ended;
    bool output_broken;
    struct queue replies;
    size_t taken;
    size_t filled;
    char input[TAKT_RECORD_HEAD_BYTES + TAKT_GUARD_MAX_BODY_BYTES];
};

/* The bytes are those after the id. They last until the next link_serve that reads. */
struct request {
    uint32_t type;
    uint32_t id;
    char* bytes;
    size_t length;
};

enum link_result { LINK_REQUEST, LINK_NOTHING_YET, LINK_ENDED, LINK_MALFORMED };

/* Queues the magic. */
bool link_open(struct link* link, struct failure* failure);
void link_close(struct link* link);

/* link_serve does what poll found possible for the entries that link_watch filled. */
void link_watch(const struct link* link, bool reading, struct pollfd watches[LINK_WATCHES]);
void link_serve(struct link* link, const struct pollfd watches[LINK_WATCHES]);

/* Holds requests back while too many replies are unread, which bounds the queue. */
enum link_result link_next(struct link* link, struct request* request);

/* Whether children's output should stay in their pipes for now. */
bool link_congested(const struct link* link);

/* Once the reader has gone, these do nothing. link_tell_error adds the line's end. */
void link_tell(struct link* link, enum takt_guard_reply type, uint32_t id, const void* bytes,
               size_t length);
void link_tell_error(struct link* link, uint32_t id, const struct failure* failure);
void link_tell_done(struct link* link, uint32_t id, uint32_t status);

#endif

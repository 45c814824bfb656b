#include "guard/link.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The gap between the two keeps requests, and so heartbeats, flowing past a talkative child. */
enum { CONGESTED_BYTES = 256 * 1024, FULL_BYTES = 1024 * 1024, ID_BYTES = 4 };

static void give_up_output(struct link* link) {
    link->output_broken = true;
    queue_clear(&link->replies);
}

static void put(struct link* link, const void* bytes, size_t length) {
    if (!link->output_broken && !queue_add(&link->replies, bytes, length)) {
        give_up_output(link);
    }
}

static uint32_t get_u32(const char* at) {
    uint32_t little;
    memcpy(&little, at, sizeof little);
    return le32toh(little);
}

bool link_open(struct link* link, struct failure* failure) {
    *link = (struct link){.input_flags = fcntl(STDIN_FILENO, F_GETFL),
                          .output_flags = fcntl(STDOUT_FILENO, F_GETFL)};
    if (link->input_flags < 0 || link->output_flags < 0 ||
        fcntl(STDIN_FILENO, F_SETFL, link->input_flags | O_NONBLOCK) != 0 ||
        fcntl(STDOUT_FILENO, F_SETFL, link->output_flags | O_NONBLOCK) != 0) {
        return failure_set(failure, "the guard cannot use its standard input and output: %s.",
                           strerror(errno));
    }
    put(link, TAKT_GUARD_MAGIC, TAKT_GUARD_MAGIC_BYTES);
    return true;
}

void link_close(struct link* link) {
    fcntl(STDIN_FILENO, F_SETFL, link->input_flags);
    fcntl(STDOUT_FILENO, F_SETFL, link->output_flags);
    queue_clear(&link->replies);
}

void link_watch(const struct link* link, bool reading, struct pollfd watches[LINK_WATCHES]) {
    const bool has_room = link->filled - link->taken < sizeof link->input;
    watches[0] = (struct pollfd){
        .fd = reading && has_room && !link->input_ended ? STDIN_FILENO : -1, .events = POLLIN};
    watches[1] =
        (struct pollfd){.fd = link->replies.length > 0 ? STDOUT_FILENO : -1, .events = POLLOUT};
}

static void read_input(struct link* link) {
    link->filled -= link->taken;
    memmove(link->input, link->input + link->taken, link->filled);
    link->taken = 0;
    const ssize_t length =
        read(STDIN_FILENO, link->input + link->filled, sizeof link->input - link->filled);
    if (length > 0) {
        link->filled += (size_t)length;
    } else if (length == 0 || (errno != EAGAIN && errno != EINTR)) {
        link->input_ended = true;
    }
}

void link_serve(struct link* link, const struct pollfd watches[LINK_WATCHES]) {
    if (watches[0].revents != 0) {
        read_input(link);
    }
    if (watches[1].revents != 0 && !queue_write(&link->replies, STDOUT_FILENO)) {
        give_up_output(link);
    }
}

enum link_result link_next(struct link* link, struct request* request) {
    const enum link_result nothing = link->input_ended ? LINK_ENDED : LINK_NOTHING_YET;
    const size_t waiting = link->filled - link->taken;
    if (waiting < TAKT_RECORD_HEAD_BYTES || link->replies.length >= FULL_BYTES) {
        return nothing;
    }
    char* head = link->input + link->taken;
    const size_t body_bytes = get_u32(head + sizeof request->type);
    if (body_bytes < ID_BYTES || body_bytes > TAKT_GUARD_MAX_BODY_BYTES) {
        return LINK_MALFORMED;
    }
    if (waiting < TAKT_RECORD_HEAD_BYTES + body_bytes) {
        return nothing;
    }
    *request = (struct request){.type = get_u32(head),
                                .id = get_u32(head + TAKT_RECORD_HEAD_BYTES),
                                .bytes = head + TAKT_RECORD_HEAD_BYTES + ID_BYTES,
                                .length = body_bytes - ID_BYTES};
    link->taken += TAKT_RECORD_HEAD_BYTES + body_bytes;
    return LINK_REQUEST;
}

bool link_congested(const struct link* link) {
    return link->replies.length >= CONGESTED_BYTES;
}

void link_tell(struct link* link, enum takt_guard_reply type, uint32_t id, const void* bytes,
               size_t length) {
    const uint32_t head[] = {htole32(type), htole32((uint32_t)(ID_BYTES + length)), htole32(id)};
    put(link, head, sizeof head);
    put(link, bytes, length);
}

void link_tell_error(struct link* link, uint32_t id, const struct failure* failure) {
    char line[sizeof failure->text + 1];
    snprintf(line, sizeof line, "%s\n", failure->text);
    link_tell(link, TAKT_TELL_ERRORS, id, line, strlen(line));
}

void link_tell_done(struct link* link, uint32_t id, uint32_t status) {
    const uint32_t little = htole32(status);
    link_tell(link, TAKT_TELL_DONE, id, &little, sizeof little);
}

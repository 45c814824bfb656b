#include "net/payload.h"

#include "base/nanos.h"
#include "wire/record.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/random.h>

static void put_u64(uint8_t* at, uint64_t value) {
    const uint64_t big = htobe64(value);
    memcpy(at, &big, sizeof big);
}

static int64_t get_i64(const uint8_t* at) {
    uint64_t big;
    memcpy(&big, at, sizeof big);
    return (int64_t)be64toh(big);
}

bool payload_new_stream(enum takt_frame_kind kind, uint8_t flags, struct stream* stream,
                        struct failure* failure) {
    *stream = (struct stream){.kind = kind, .flags = flags, .tai_offset_s = nanos_tai_offset_s()};
    if (getentropy(&stream->id, sizeof stream->id) != 0) {
        return failure_set(failure, "cannot get a random stream id: %s.", strerror(errno));
    }
    return true;
}

void payload_write(uint8_t* payload, const struct stream* stream, struct cycle cycle) {
    const uint32_t magic = htobe32(TAKT_FRAME_MAGIC);
    memcpy(payload + TAKT_FRAME_AT_MAGIC, &magic, sizeof magic);
    payload[TAKT_FRAME_AT_VERSION] = TAKT_FRAME_VERSION;
    payload[TAKT_FRAME_AT_KIND] = (uint8_t)stream->kind;
    payload[TAKT_FRAME_AT_FLAGS] = stream->flags;
    payload[TAKT_FRAME_AT_TAI_OFFSET] = (uint8_t)stream->tai_offset_s;
    put_u64(payload + TAKT_FRAME_AT_STREAM, stream->id);
    put_u64(payload + TAKT_FRAME_AT_SEQUENCE, (uint64_t)cycle.sequence);
    put_u64(payload + TAKT_FRAME_AT_INTENDED, (uint64_t)cycle.intended_ns);
}

bool payload_find(const uint8_t* frame, size_t length, const struct stream* stream,
                  struct cycle* cycle) {
    uint8_t expected[TAKT_FRAME_HEADER_BYTES];
    payload_write(expected, stream, (struct cycle){0});
    const uint8_t* header = memmem(frame, length, expected, TAKT_FRAME_AT_SEQUENCE);
    int64_t id;
    return header != NULL && payload_read(header, length - (size_t)(header - frame), &id, cycle);
}

bool payload_read(const uint8_t* payload, size_t length, int64_t* stream_id, struct cycle* cycle) {
    const uint32_t magic = htobe32(TAKT_FRAME_MAGIC);
    if (length < TAKT_FRAME_HEADER_BYTES ||
        memcmp(payload + TAKT_FRAME_AT_MAGIC, &magic, sizeof magic) != 0 ||
        payload[TAKT_FRAME_AT_VERSION] != TAKT_FRAME_VERSION) {
        return false;
    }
    *stream_id = get_i64(payload + TAKT_FRAME_AT_STREAM);
    cycle->sequence = get_i64(payload + TAKT_FRAME_AT_SEQUENCE);
    cycle->intended_ns = get_i64(payload + TAKT_FRAME_AT_INTENDED);
    return true;
}

bool payload_is_request(const uint8_t* payload, size_t length) {
    int64_t id;
    struct cycle cycle;
    return payload_read(payload, length, &id, &cycle) &&
           payload[TAKT_FRAME_AT_KIND] == TAKT_FRAME_REQUEST;
}

void payload_make_reply(uint8_t* payload, size_t length, struct echo_times times) {
    payload[TAKT_FRAME_AT_KIND] = TAKT_FRAME_REPLY;
    if (length >= TAKT_FRAME_TIMED_REPLY_BYTES) {
        put_u64(payload + TAKT_FRAME_AT_ECHO_RECEIVED, (uint64_t)times.received_ns);
        put_u64(payload + TAKT_FRAME_AT_ECHO_SENT, (uint64_t)times.sent_ns);
    }
}

/* An echo that sets the kind but has no clock leaves the request's zeros. */
static int64_t get_time(const uint8_t* at) {
    const int64_t time_ns = get_i64(at);
    return time_ns == 0 ? TAKT_SAMPLE_MISSING : time_ns;
}

bool payload_read_reply(const uint8_t* payload, size_t length, const struct stream* stream,
                        struct cycle* cycle, struct echo_times* times) {
    int64_t id;
    if (!payload_read(payload, length, &id, cycle) || (uint64_t)id != stream->id) {
        return false;
    }
    const uint8_t kind = payload[TAKT_FRAME_AT_KIND];
    *times = (struct echo_times){TAKT_SAMPLE_MISSING, TAKT_SAMPLE_MISSING};
    if (kind == TAKT_FRAME_REPLY && length >= TAKT_FRAME_TIMED_REPLY_BYTES) {
        times->received_ns = get_time(payload + TAKT_FRAME_AT_ECHO_RECEIVED);
        times->sent_ns = get_time(payload + TAKT_FRAME_AT_ECHO_SENT);
    }
    return kind == TAKT_FRAME_REQUEST || kind == TAKT_FRAME_REPLY;
}

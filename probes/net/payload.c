#include "net/payload.h"

#include "base/nanos.h"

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

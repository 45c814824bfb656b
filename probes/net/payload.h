/* Writes and recognises the frame header of wire/frame.h. */
#ifndef TAKT_NET_PAYLOAD_H
#define TAKT_NET_PAYLOAD_H

#include "base/failure.h"
#include "wire/frame.h"

#include <stddef.h>
#include <stdint.h>

/* What all the frames of a run have in common. */
struct stream {
    uint64_t id;
    enum takt_frame_kind kind;
    uint8_t flags;
    int tai_offset_s;
};

/* What sets one frame apart from the others. */
struct cycle {
    int64_t sequence;
    int64_t intended_ns;
};

/* With a random id, and the kernel's present TAI offset. */
bool payload_new_stream(enum takt_frame_kind kind, uint8_t flags, struct stream* stream,
                        struct failure* failure);

/* Writes TAKT_FRAME_HEADER_BYTES. */
void payload_write(uint8_t* payload, const struct stream* stream, struct cycle cycle);

/* Looks for the stream's header in a frame, behind whatever other headers it has. */
bool payload_find(const uint8_t* frame, size_t length, const struct stream* stream,
                  struct cycle* cycle);

/* Reads the header of any stream, at the start of a payload. The id comes as its 64 bits. */
bool payload_read(const uint8_t* payload, size_t length, int64_t* stream_id, struct cycle* cycle);

/* When an echo had the request. Each is TAKT_SAMPLE_MISSING if the reply does not say. */
struct echo_times {
    int64_t received_ns;
    int64_t sent_ns;
};

bool payload_is_request(const uint8_t* payload, size_t length);

/* Turns a request into its reply, with the times if there is room for them. */
void payload_make_reply(uint8_t* payload, size_t length, struct echo_times times);

/* False unless it is one of the stream's requests, returned by our echo or by a plain one. Reads
 * no more than TAKT_FRAME_TIMED_REPLY_BYTES. */
bool payload_read_reply(const uint8_t* payload, size_t length, const struct stream* stream,
                        struct cycle* cycle, struct echo_times* times);

#endif

#include "observe/changes.h"

#include <string.h>

/* So few unchanged bytes cost no more than the start of another change. */
enum { BRIDGED_BYTES = 2, MOST_FRAME_BYTES = 2 * TAKT_OBSERVED_MAX_BYTES, WAYS = 4 };

static void put_number(struct changes* changes, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        changes->bytes[changes->length++] = (uint8_t)(number | 0x80);
    }
    changes->bytes[changes->length++] = (uint8_t)number;
}

/* Its own among a few, else a free one, else one that another flow must give up. */
static struct slot* slot_of(struct changes* changes, uint64_t flow) {
    const size_t first = (flow >> 32) % TAKT_OBSERVED_SLOTS;
    for (size_t way = 0; way < WAYS; way++) {
        struct slot* slot = &changes->slots[(first + way) % TAKT_OBSERVED_SLOTS];
        if (slot->flow == flow || slot->flow == 0) {
            return slot;
        }
    }
    return &changes->slots[(first + flow % WAYS) % TAKT_OBSERVED_SLOTS];
}

static void put_changes(struct changes* changes, uint8_t* last, const uint8_t* now, size_t length) {
    size_t done = 0;
    for (size_t start = 0; start < length; start++) {
        if (last[start] == now[start]) {
            continue;
        }
        size_t end = start + 1;
        for (size_t at = end; at < length && at <= end + BRIDGED_BYTES; at++) {
            end = last[at] != now[at] ? at + 1 : end;
        }
        put_number(changes, end - start);
        put_number(changes, start - done);
        memcpy(changes->bytes + changes->length, now + start, end - start);
        memcpy(last + start, now + start, end - start);
        changes->length += end - start;
        start = done = end;
    }
    put_number(changes, 0);
}

bool changes_have_room(const struct changes* changes) {
    return changes->length + MOST_FRAME_BYTES <= CHANGES_BYTES;
}

void changes_add(struct changes* changes, const struct headers* headers, int64_t time_ns,
                 uint32_t wire_length, bool outbound) {
    struct slot* slot = slot_of(changes, headers->flow);
    const bool is_new = slot->flow != headers->flow;
    put_number(changes, (uint64_t)(slot - changes->slots) << 2 |
                            (is_new ? TAKT_OBSERVED_NEW_FLOW : 0U) |
                            (outbound ? TAKT_OBSERVED_OUTBOUND : 0U));
    if (is_new) {
        *slot = (struct slot){.flow = headers->flow};
        put_number(changes, headers->flow);
    }
    const int64_t step_ns = time_ns - changes->last_ns;
    changes->last_ns = time_ns;
    put_number(changes, step_ns < 0 ? 2 * (uint64_t)-step_ns - 1 : 2 * (uint64_t)step_ns);
    const size_t length = slot->bare ? headers->bare_length : headers->length;
    put_number(changes, wire_length);
    put_number(changes, length);
    put_changes(changes, slot->bytes, headers->bytes, length);
}

void changes_make_bare(struct changes* changes, uint64_t flow) {
    struct slot* slot = slot_of(changes, flow);
    slot->bare = slot->bare || slot->flow == flow;
}

void changes_write(struct changes* changes, int64_t now_ns, int64_t drops, int64_t late_cycles,
                   struct output* output) {
    const struct output_number head[] = {
        {(uint64_t)now_ns, 8}, {(uint64_t)drops, 8}, {(uint64_t)late_cycles, 8}};
    output_mixed(output, TAKT_RECORD_FRAMES, head, 3, changes->bytes, changes->length);
    changes->length = 0;
}

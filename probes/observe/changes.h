/* Writes frames' headers as TAKT_RECORD_FRAMES, in which a steady stream takes a dozen bytes a
 * frame. Start from all zeros. */
#ifndef TAKT_OBSERVE_CHANGES_H
#define TAKT_OBSERVE_CHANGES_H

#include "observe/headers.h"
#include "record/output.h"

enum { CHANGES_BYTES = 64 * 1024 };

struct changes {
    struct slot {
        uint64_t flow;
        bool bare;
        uint8_t bytes[TAKT_OBSERVED_MAX_BYTES];
    } slots[TAKT_OBSERVED_SLOTS];
    int64_t last_ns;
    size_t length;
    uint8_t bytes[CHANGES_BYTES];
};

/* If not, write them first. */
bool changes_have_room(const struct changes* changes);
void changes_add(struct changes* changes, const struct headers* headers, int64_t time_ns,
                 uint32_t wire_length, bool outbound);

/* From now on, nothing of this flow's payload is given. */
void changes_make_bare(struct changes* changes, uint64_t flow);

void changes_write(struct changes* changes, int64_t now_ns, int64_t drops, int64_t late_cycles,
                   struct output* output);

#endif

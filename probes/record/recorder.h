/* Takes samples from the real-time threads, and writes them from an ordinary one every 50 ms.
 * Any thread may add; one makes the other calls, in the order below. If the output fails, the
 * recorder requests a stop (base/stop.h). */
#ifndef TAKT_RECORD_RECORDER_H
#define TAKT_RECORD_RECORDER_H

#include "base/facts.h"
#include "base/failure.h"
#include "record/ring.h"

enum { RECORDER_MAX_TRACKS = 6 };

struct track {
    const char* name; /* NULL for a track that this run does not have */
    const char* clock;
    const char* columns; /* joined by commas; at most SAMPLE_MAX_COLUMNS */
};

struct recorder;

/* Starts the writing thread, which keeps the caller's present CPUs. Touches no file. */
struct recorder* recorder_create(struct failure* failure);

/* Replaces the file at the path ("-" is standard output), and writes everything up to the ready
 * record. A sample's track is an index into the tracks. With a NULL path nothing is recorded. */
bool recorder_begin(struct recorder* recorder, const char* path, const struct facts* hello,
                    const struct track tracks[RECORDER_MAX_TRACKS], struct failure* failure);

/* Never waits. A sample for which there is no room is counted as an overrun. */
void recorder_add(struct recorder* recorder, const struct sample* sample);

int64_t recorder_overruns(const struct recorder* recorder);

/* Waits until every sample is written, and adds the end record. Only after recorder_begin. */
bool recorder_end(struct recorder* recorder, const struct facts* end, struct failure* failure);

void recorder_destroy(struct recorder* recorder);

#endif

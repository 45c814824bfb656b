#include "record/recorder.h"

#include "base/nanos.h"
#include "base/stop.h"
#include "base/thread.h"
#include "record/output.h"
#include "trace/spike.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SAMPLES = 512 };

static const int64_t flush_interval_ns = 50 * NS_PER_MS;

struct batch {
    size_t columns;
    size_t count;
    int64_t values[BATCH_SAMPLES * SAMPLE_MAX_COLUMNS];
};

struct recorder {
    struct ring* ring;
    pthread_t writer;
    atomic_uint unwritten_overruns;
    atomic_int recording;
    atomic_int ending;
    _Atomic int64_t overruns;

    /* These belong to the writer from when `recording` is set until it has been joined. */
    struct output output;
    struct batch batches[RECORDER_MAX_TRACKS];
};

/* Returns whether more samples may be waiting. */
static bool write_batch(struct recorder* recorder) {
    struct sample sample;
    size_t taken = 0;
    for (; taken < BATCH_SAMPLES && ring_pop(recorder->ring, &sample); taken++) {
        struct batch* batch = &recorder->batches[sample.track];
        memcpy(batch->values + batch->count, sample.values, batch->columns * sizeof(int64_t));
        batch->count += batch->columns;
    }
    for (uint32_t track = 0; track < RECORDER_MAX_TRACKS; track++) {
        struct batch* batch = &recorder->batches[track];
        if (batch->count > 0) {
            output_samples(&recorder->output, track, batch->values, batch->count);
            batch->count = 0;
        }
    }
    const unsigned overruns = atomic_exchange(&recorder->unwritten_overruns, 0);
    if (overruns > 0) {
        output_overrun(&recorder->output, overruns);
    }
    if (!output_flush(&recorder->output)) {
        stop_request();
    }
    return taken == BATCH_SAMPLES;
}

static void* run_writer(void* argument) {
    struct recorder* recorder = argument;
    for (;;) {
        /* Read first, so that the last round sees everything added before the end. */
        const bool last_round = atomic_load(&recorder->ending);
        while (atomic_load(&recorder->recording) && write_batch(recorder)) {
        }
        spike_announce(atomic_load(&recorder->recording) ? &recorder->output : NULL);
        stop_if_clock_stepped();
        if (last_round) {
            return NULL;
        }
        nanos_sleep_for(flush_interval_ns);
    }
}

static void join_writer(struct recorder* recorder) {
    if (!atomic_exchange(&recorder->ending, 1)) {
        pthread_join(recorder->writer, NULL);
    }
}

struct recorder* recorder_create(struct failure* failure) {
    struct recorder* recorder = calloc(1, sizeof *recorder);
    if (recorder != NULL) {
        recorder->ring = ring_create();
    }
    if (recorder == NULL || recorder->ring == NULL) {
        failure_set(failure, "there is not enough memory for the samples' buffer.");
        free(recorder);
        return NULL;
    }
    const int error = thread_start_ordinary(&recorder->writer, run_writer, recorder);
    if (error != 0) {
        failure_set(failure, "cannot start the recording thread: %s.", strerror(error));
        ring_destroy(recorder->ring);
        free(recorder);
        return NULL;
    }
    return recorder;
}

static void declare_track(struct recorder* recorder, uint32_t id, const struct track* track) {
    struct facts facts = {0};
    facts_add(&facts, "name", "%s", track->name);
    facts_add(&facts, "clock", "%s", track->clock);
    facts_add(&facts, "columns", "%s", track->columns);
    output_track(&recorder->output, id, &facts);

    recorder->batches[id].columns = 1;
    for (const char* at = track->columns; *at != '\0'; at++) {
        recorder->batches[id].columns += *at == ',';
    }
}

bool recorder_begin(struct recorder* recorder, const char* path, const struct facts* hello,
                    const struct track tracks[RECORDER_MAX_TRACKS], struct failure* failure) {
    if (path == NULL) {
        return true;
    }
    if (!output_open(&recorder->output, path, failure)) {
        return false;
    }
    output_text(&recorder->output, TAKT_RECORD_HELLO, hello);
    for (uint32_t id = 0; id < RECORDER_MAX_TRACKS; id++) {
        if (tracks[id].name != NULL) {
            declare_track(recorder, id, &tracks[id]);
        }
    }
    output_ready(&recorder->output);
    if (!output_flush(&recorder->output)) {
        return output_close(&recorder->output, failure);
    }
    atomic_store(&recorder->recording, 1);
    return true;
}

void recorder_add(struct recorder* recorder, const struct sample* sample) {
    if (atomic_load_explicit(&recorder->recording, memory_order_relaxed) &&
        !ring_push(recorder->ring, sample)) {
        recorder->overruns++;
        atomic_fetch_add(&recorder->unwritten_overruns, 1);
    }
}

int64_t recorder_overruns(const struct recorder* recorder) {
    return recorder->overruns;
}

bool recorder_end(struct recorder* recorder, const struct facts* end, struct failure* failure) {
    join_writer(recorder);
    if (!atomic_load(&recorder->recording)) {
        return true;
    }
    output_text(&recorder->output, TAKT_RECORD_END, end);
    return output_close(&recorder->output, failure);
}

void recorder_destroy(struct recorder* recorder) {
    join_writer(recorder);
    ring_destroy(recorder->ring);
    free(recorder);
}

#include "record/output.h"

#include <endian.h>
#include <errno.h>
#include <string.h>

static void put_bytes(struct output* output, const void* bytes, size_t length) {
    if (output->error == 0 && fwrite(bytes, 1, length, output->file) != length) {
        output->error = errno;
    }
}

static void put_u32(struct output* output, uint32_t value) {
    const uint32_t little = htole32(value);
    put_bytes(output, &little, sizeof little);
}

static void put_u64(struct output* output, uint64_t value) {
    const uint64_t little = htole64(value);
    put_bytes(output, &little, sizeof little);
}

static void put_head(struct output* output, enum takt_record_type type, size_t body_bytes) {
    put_u32(output, type);
    put_u32(output, (uint32_t)body_bytes);
}

bool output_open(struct output* output, const char* path, struct failure* failure) {
    const bool standard = strcmp(path, "-") == 0;
    *output = (struct output){.path = standard ? "standard output" : path,
                              .file = standard ? stdout : fopen(path, "wbe")};
    if (output->file == NULL) {
        return failure_set(failure, "cannot create the recording %s: %s.", path, strerror(errno));
    }
    put_bytes(output, TAKT_RECORDING_MAGIC, TAKT_RECORDING_MAGIC_BYTES);
    return true;
}

void output_text(struct output* output, enum takt_record_type type, const struct facts* facts) {
    put_head(output, type, facts->length);
    put_bytes(output, facts->text, facts->length);
}

void output_track(struct output* output, uint32_t track, const struct facts* facts) {
    put_head(output, TAKT_RECORD_TRACK, sizeof track + facts->length);
    put_u32(output, track);
    put_bytes(output, facts->text, facts->length);
}

void output_ready(struct output* output) {
    put_head(output, TAKT_RECORD_READY, 0);
}

void output_samples(struct output* output, uint32_t track, const int64_t* values, size_t count) {
    put_head(output, TAKT_RECORD_SAMPLES, sizeof track + count * sizeof *values);
    put_u32(output, track);
    for (size_t i = 0; i < count; i++) {
        put_u64(output, (uint64_t)values[i]);
    }
}

void output_mixed(struct output* output, enum takt_record_type type,
                  const struct output_number* numbers, size_t count, const void* bytes,
                  size_t length) {
    size_t body_bytes = length;
    for (size_t i = 0; i < count; i++) {
        body_bytes += numbers[i].bytes;
    }
    put_head(output, type, body_bytes);
    for (size_t i = 0; i < count; i++) {
        const uint64_t little = htole64(numbers[i].value);
        put_bytes(output, &little, numbers[i].bytes);
    }
    put_bytes(output, bytes, length);
}

void output_overrun(struct output* output, uint64_t samples) {
    put_head(output, TAKT_RECORD_OVERRUN, sizeof samples);
    put_u64(output, samples);
}

bool output_flush(struct output* output) {
    if (output->error == 0 && fflush(output->file) != 0) {
        output->error = errno;
    }
    return output->error == 0;
}

bool output_close(struct output* output, struct failure* failure) {
    if (fclose(output->file) != 0 && output->error == 0) {
        output->error = errno;
    }
    output->file = NULL;
    if (output->error != 0) {
        return failure_set(failure, "cannot write the recording to %s: %s. It is partial.",
                           output->path, strerror(output->error));
    }
    return true;
}

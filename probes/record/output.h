/* The bytes of wire/record.h, written to a file or to standard output. Calls may block. After the
 * first error nothing more is written, and output_close reports it. */
#ifndef TAKT_RECORD_OUTPUT_H
#define TAKT_RECORD_OUTPUT_H

#include "base/facts.h"
#include "base/failure.h"
#include "wire/record.h"

#include <stdint.h>
#include <stdio.h>

struct output {
    const char* path;
    FILE* file;
    int error;
};

/* Replaces the file, and writes the magic. The path "-" means standard output. */
bool output_open(struct output* output, const char* path, struct failure* failure);

void output_text(struct output* output, enum takt_record_type type, const struct facts* facts);
void output_track(struct output* output, uint32_t track, const struct facts* facts);
void output_ready(struct output* output);
void output_samples(struct output* output, uint32_t track, const int64_t* values, size_t count);
/* A record of these numbers, each of its own size, and then these bytes. */
struct output_number {
    uint64_t value;
    size_t bytes;
};
void output_mixed(struct output* output, enum takt_record_type type,
                  const struct output_number* numbers, size_t count, const void* bytes,
                  size_t length);
void output_overrun(struct output* output, uint64_t samples);

/* Both return false if anything so far could not be written. */
bool output_flush(struct output* output);
bool output_close(struct output* output, struct failure* failure);

#endif

#include "guard/journal.h"

#include "wire/control.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the file each step is a little-endian u32 length, then its words. */

static FILE* open_file(const struct journal* journal, const char* name, bool writing) {
    const int flags = writing ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY;
    const int fd =
        openat(journal->claim->folder_fd, name, flags | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    FILE* file = fd < 0 ? NULL : fdopen(fd, writing ? "wb" : "rb");
    if (fd >= 0 && file == NULL) {
        close(fd);
    }
    return file;
}

static bool append(struct journal* journal, struct words step) {
    char* copy = journal->count < JOURNAL_MAX_STEPS ? malloc(step.length) : NULL;
    if (copy == NULL) {
        return false;
    }
    memcpy(copy, step.bytes, step.length);
    journal->steps[journal->count++] = (struct words){copy, step.length};
    return true;
}

static bool read_steps(struct journal* journal, FILE* file) {
    char bytes[TAKT_GUARD_MAX_BODY_BYTES];
    for (;;) {
        uint32_t little = 0;
        const size_t head_bytes = fread(&little, 1, sizeof little, file);
        if (head_bytes < sizeof little) {
            return head_bytes == 0 && !ferror(file);
        }
        const struct words step = {bytes, le32toh(little)};
        if (step.length > sizeof bytes || fread(bytes, 1, step.length, file) != step.length ||
            !words_valid(step) || !append(journal, step)) {
            return false;
        }
    }
}

static bool write_steps(const struct journal* journal, const char* name) {
    FILE* file = open_file(journal, name, true);
    if (file == NULL) {
        return false;
    }
    for (size_t i = 0; i < journal->count; i++) {
        const uint32_t little = htole32((uint32_t)journal->steps[i].length);
        fwrite(&little, sizeof little, 1, file);
        fwrite(journal->steps[i].bytes, 1, journal->steps[i].length, file);
    }
    const bool written = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

static bool save(const struct journal* journal, struct failure* failure) {
    const int folder = journal->claim->folder_fd;
    char draft[sizeof journal->name + sizeof ".new"];
    snprintf(draft, sizeof draft, "%s.new", journal->name);
    const bool saved =
        journal->count == 0
            ? unlinkat(folder, journal->name, 0) == 0 || errno == ENOENT
            : write_steps(journal, draft) && renameat(folder, draft, folder, journal->name) == 0;
    if (!saved) {
        failure_set(failure, "cannot write the undo journal %s/%s: %s. Check `df %s`.",
                    journal->claim->folder, journal->name, strerror(errno), journal->claim->folder);
        unlinkat(folder, draft, 0);
    }
    return saved;
}

bool journal_open(struct journal* journal, const struct claim* claim, struct failure* failure) {
    journal->claim = claim;
    journal->count = journal->leftover = 0;
    snprintf(journal->name, sizeof journal->name, "%s.undo", claim->stem);
    FILE* file = open_file(journal, journal->name, false);
    if (file == NULL) {
        return errno == ENOENT || failure_set(failure, "cannot read the undo journal %s/%s: %s.",
                                              claim->folder, journal->name, strerror(errno));
    }
    const bool whole = read_steps(journal, file);
    fclose(file);
    journal->leftover = journal->count;
    return whole || failure_set(failure,
                                "the undo journal %s/%s is damaged. Read it with `strings`, undo "
                                "its steps by hand, last first, and remove it.",
                                claim->folder, journal->name);
}

void journal_close(struct journal* journal) {
    while (journal->count > 0) {
        free(journal->steps[--journal->count].bytes);
    }
}

bool journal_add(struct journal* journal, struct words step, struct failure* failure) {
    if (!append(journal, step)) {
        return failure_set(failure, "the undo journal has no room for more than its %zu steps.",
                           journal->count);
    }
    if (!save(journal, failure)) {
        free(journal->steps[--journal->count].bytes);
        return false;
    }
    return true;
}

bool journal_remove(struct journal* journal, size_t index, struct failure* failure) {
    free(journal->steps[index].bytes);
    journal->count--;
    memmove(journal->steps + index, journal->steps + index + 1,
            (journal->count - index) * sizeof *journal->steps);
    journal->leftover -= index < journal->leftover;
    return save(journal, failure);
}

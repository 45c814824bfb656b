#include "base/nanos.h"
#include "guard/requests.h"
#include "tests/fuzz/probe/targets.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char journal_name[] = "fuzz.undo";
static struct claim claim = {
    .folder_fd = -1, .folder = P_tmpdir "/takt-fuzz-XXXXXX", .stem = "fuzz"};
static struct journal journal;

static void remove_folder(void) {
    unlinkat(claim.folder_fd, journal_name, 0);
    rmdir(claim.folder);
}

static bool open_journal_of(const uint8_t* bytes, size_t length) {
    if (claim.folder_fd < 0) {
        assert(mkdtemp(claim.folder) != NULL);
        claim.folder_fd = open(claim.folder, O_DIRECTORY | O_CLOEXEC);
        atexit(remove_folder);
    }
    unlinkat(claim.folder_fd, journal_name, 0);
    const int fd = openat(claim.folder_fd, journal_name, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    assert(fd >= 0 && write(fd, bytes, length) == (ssize_t)length);
    close(fd);
    struct failure failure;
    return journal_open(&journal, &claim, &failure);
}

static void check_that_the_next_guard_finds_the_same(void) {
    static struct journal found;
    struct failure failure;
    assert(journal_open(&found, &claim, &failure) && found.count == journal.count);
    for (size_t i = 0; i < found.count; i++) {
        assert(found.steps[i].length == journal.steps[i].length &&
               memcmp(found.steps[i].bytes, journal.steps[i].bytes, found.steps[i].length) == 0);
    }
    journal_close(&found);
}

void fuzz_journal(const uint8_t* bytes, size_t length) {
    if (open_journal_of(bytes, length) && journal.count > 0) {
        struct failure failure;
        size_t read_bytes = 0;
        for (size_t i = 0; i < journal.count; i++) {
            read_bytes += sizeof(uint32_t) + journal.steps[i].length;
            struct step failed = {.process = {.pipes = {-1, -1, -1}, .exited = true, .status = 1}};
            assert(!step_finish(&failed, journal.steps[i], &failure));
            assert(strchr(failure.text, '\n') == NULL);
        }
        assert(read_bytes == length);
        assert(journal_remove(&journal, journal.count / 2, &failure));
        check_that_the_next_guard_finds_the_same();
    }
    journal_close(&journal);
}

/* In several reads, so that requests arrive in parts. */
static void put_on_standard_input(const uint8_t* bytes, size_t length) {
    enum { READS = 7 };
    int ends[2];
    assert(pipe2(ends, O_DIRECT | O_NONBLOCK) == 0);
    for (size_t part = 0; part < READS; part++) {
        const size_t start = length * part / READS;
        if (write(ends[1], bytes + start, length * (part + 1) / READS - start) < 0) {
            break;
        }
    }
    close(ends[1]);
    if (ends[0] != STDIN_FILENO) {
        dup2(ends[0], STDIN_FILENO);
        close(ends[0]);
    }
}

void fuzz_requests(const uint8_t* bytes, size_t length) {
    static const uint8_t leftover[] = "\5\0\0\0true";
    assert(open_journal_of(leftover, sizeof leftover));
    put_on_standard_input(bytes, length);
    struct events events = {.link = {.output_broken = true}, .signal_fd = -1};
    struct failure failure;
    assert(requests_serve(&events, &journal, NS_PER_S, &failure) ||
           strstr(failure.text, "malformed") != NULL);
    assert(journal.leftover <= journal.count);
    check_that_the_next_guard_finds_the_same();
    journal_close(&journal);
}

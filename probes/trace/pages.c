#include "trace/pages.h"

#include "base/nanos.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A little more than the kernel's buffer that a plan asks for. */
enum { BYTES_PER_CPU = 2304 * 1024, MOST_CPUS = 1024 };

/* In a page's second word, from ring_buffer.c. */
static const uint32_t missed_events = UINT32_C(1) << 31;

struct cpu_pages {
    uint32_t cpu;
    int fd;
    uint8_t* bytes;
    /* Of all so far; only the latest are still here. */
    uint64_t count;
};

struct pages {
    size_t page_bytes;
    uint64_t room;
    size_t cpu_count;
    struct cpu_pages cpus[];
};

static uint8_t* page_at(const struct pages* pages, const struct cpu_pages* cpu, uint64_t number) {
    return cpu->bytes + number % pages->room * pages->page_bytes;
}

static int64_t time_of(const uint8_t* page) {
    int64_t time_ns;
    memcpy(&time_ns, page, sizeof time_ns);
    return time_ns;
}

static bool follows_gap(const uint8_t* page) {
    uint32_t commit;
    memcpy(&commit, page + sizeof(int64_t), sizeof commit);
    return (commit & missed_events) != 0;
}

struct pages* pages_open(const char* folder, struct failure* failure) {
    struct pages* pages = calloc(1, sizeof *pages + MOST_CPUS * sizeof pages->cpus[0]);
    if (pages == NULL) {
        failure_set(failure, "there is not enough memory for the trace.");
        return NULL;
    }
    pages->page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    pages->room = BYTES_PER_CPU / pages->page_bytes;
    int error = ENOENT;
    for (uint32_t cpu = 0; cpu < MOST_CPUS && (error == ENOENT || error == ENODEV); cpu++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/per_cpu/cpu%u/trace_pipe_raw", folder, cpu);
        const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        void* bytes = fd < 0 ? MAP_FAILED
                             : mmap(NULL, BYTES_PER_CPU, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (bytes == MAP_FAILED) {
            error = errno;
        } else {
            pages->cpus[pages->cpu_count++] = (struct cpu_pages){cpu, fd, bytes, 0};
        }
    }
    if (pages->cpu_count == 0 || (error != ENOENT && error != ENODEV)) {
        failure_set(failure, "cannot read the trace in %s: %s. It needs root, and tracefs mounted.",
                    folder, strerror(error));
        free(pages);
        return NULL;
    }
    return pages;
}

/* Reading makes events too, so the end is a page that was begun after the reading was. */
static void drain(const struct pages* pages, struct cpu_pages* cpu) {
    const int64_t now_ns = nanos_now(CLOCK_MONOTONIC);
    for (int64_t page_ns = 0; page_ns <= now_ns;) {
        uint8_t* page = page_at(pages, cpu, cpu->count);
        if (read(cpu->fd, page, pages->page_bytes) != (ssize_t)pages->page_bytes) {
            return;
        }
        page_ns = time_of(page);
        cpu->count++;
    }
}

void pages_drain(struct pages* pages) {
    for (size_t i = 0; i < pages->cpu_count; i++) {
        drain(pages, &pages->cpus[i]);
    }
}

void pages_write(const struct pages* pages, int64_t from_ns, int64_t to_ns, struct output* output) {
    for (size_t i = 0; i < pages->cpu_count; i++) {
        const struct cpu_pages* cpu = &pages->cpus[i];
        const uint64_t oldest = cpu->count > pages->room ? cpu->count - pages->room : 0;
        for (uint64_t number = oldest; number < cpu->count; number++) {
            const uint8_t* page = page_at(pages, cpu, number);
            const bool too_early =
                number + 1 < cpu->count && time_of(page_at(pages, cpu, number + 1)) <= from_ns;
            const bool after_gap = follows_gap(page) || (number == oldest && oldest > 0);
            /* A later page is no use, but for showing that the wanted ones are lost. */
            if (!too_early && (time_of(page) <= to_ns || after_gap)) {
                const struct output_number head[] = {{cpu->cpu, 4}, {after_gap, 4}};
                output_mixed(output, TAKT_RECORD_TRACE_PAGE, head, 2, page, pages->page_bytes);
            }
            if (time_of(page) > to_ns) {
                break;
            }
        }
    }
}

// A control loop that knows nothing of Taktlab, its responder, and two bad neighbours. Each has its
// fault five times a second, from its second second on.
//   control-loop run ADDRESS CYCLES [PERIOD_US] none|compute|fault|sleep|crash|deaf
//   control-loop respond ADDRESS [slow]
//   control-loop plan                     spins at times, so give it a high priority
//   control-loop spin                     spins for a minute
//   control-loop upload ADDRESS           sends bursts
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

enum { PORT = 30200, PERIOD_NS = 1000000, FAULT_NS = 2500000, CYCLES_APART = 200 };

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void sleep_until(int64_t time) {
    const struct timespec until = {time / 1000000000, time % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void spin(int64_t time) {
    for (const int64_t end = now() + time; now() < end;) {
        for (volatile int step = 0; step < 2000; step = step + 1) {
        }
    }
}

static bool is_faulty(int64_t cycle) {
    return cycle >= 1000 && cycle % CYCLES_APART == CYCLES_APART / 2;
}

static int open_socket(const char* address, int port, bool listens) {
    struct sockaddr_in where = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    const struct sockaddr* any = (const struct sockaddr*)&where;
    const int fd = socket(AF_INET, SOCK_DGRAM, 0);
    if (inet_pton(AF_INET, address, &where.sin_addr) != 1 ||
        (listens ? bind(fd, any, sizeof where) : connect(fd, any, sizeof where)) != 0) {
        perror(address);
        exit(1);
    }
    return fd;
}

static void touch_new_memory(void) {
    enum { SIZE = 64 << 20, PAGE = 4096 };
    static char* memory;
    static size_t used;
    if (memory == NULL) {
        memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(memory, SIZE, MADV_NOHUGEPAGE);
    }
    for (const int64_t end = now() + FAULT_NS; now() < end && used < SIZE; used += PAGE) {
        memory[used] = 1;
    }
}

static void misbehave(const char* fault) {
    if (strcmp(fault, "compute") == 0) {
        spin(FAULT_NS);
    } else if (strcmp(fault, "fault") == 0) {
        touch_new_memory();
    } else if (strcmp(fault, "sleep") == 0) {
        sleep_until(now() + FAULT_NS);
    } else if (strcmp(fault, "crash") == 0) {
        fputs("the drive reports an overcurrent\n", stderr);
        exit(7);
    }
}

static void run(int fd, int64_t cycles, int64_t period_ns, const char* fault) {
    if (strcmp(fault, "deaf") == 0) {
        signal(SIGTERM, SIG_IGN);
    }
    const int64_t start = now();
    for (int64_t cycle = 0; cycle < cycles; ++cycle) {
        struct {
            uint32_t cycle;
            char set_points[60];
        } message = {htonl((uint32_t)cycle), "a secret recipe"};
        sleep_until(start + cycle * period_ns);
        spin(PERIOD_NS / 50);
        if (is_faulty(cycle)) {
            misbehave(fault);
        }
        // With no responder, a late "port unreachable" for the last frame refuses this one.
        while (send(fd, &message, sizeof message, 0) < 0 && errno == ECONNREFUSED) {
        }
        struct pollfd reply = {fd, POLLIN, 0};
        ppoll(&reply, 1, &(struct timespec){0, PERIOD_NS * 8 / 10}, NULL);
        while (recv(fd, &message, sizeof message, MSG_DONTWAIT) > 0) {
        }
    }
}

static void respond(int fd, bool slow) {
    for (uint32_t message[16];;) {
        struct sockaddr_in from;
        socklen_t size = sizeof from;
        if (recvfrom(fd, message, sizeof message, 0, (struct sockaddr*)&from, &size) < 4) {
            return;
        }
        if (slow && is_faulty(ntohl(message[0]))) {
            sleep_until(now() + PERIOD_NS / 2);
        }
        sendto(fd, message, sizeof message, 0, (struct sockaddr*)&from, size);
    }
}

// With no socket it spins. It drifts against the loop, and so meets every part of its cycle.
static void disturb(int fd) {
    static const char block[1400];
    prctl(PR_SET_NAME, fd < 0 ? "planner" : "uploader");
    for (int64_t next = now() + 1500LL * PERIOD_NS;; next += CYCLES_APART * PERIOD_NS + 137000) {
        sleep_until(next);
        spin(fd < 0 ? FAULT_NS : 0);
        for (int sent = 0; fd >= 0 && sent < 4; ++sent) {
            send(fd, block, sizeof block, 0);
        }
    }
}

int main(int count, char** words) {
    const char* role = count > 1 ? words[1] : "";
    if (strcmp(role, "run") == 0 && count >= 4) {
        run(open_socket(words[2], PORT, false), strtoll(words[3], NULL, 10),
            count > 5 ? strtoll(words[4], NULL, 10) * 1000 : PERIOD_NS, words[count - 1]);
    } else if (strcmp(role, "respond") == 0 && count >= 3) {
        respond(open_socket(words[2], PORT, true), count > 3);
    } else if (strcmp(role, "upload") == 0 && count == 3) {
        disturb(open_socket(words[2], PORT + 1, false));
    } else if (strcmp(role, "plan") == 0) {
        disturb(-1);
    } else if (strcmp(role, "spin") == 0) {
        prctl(PR_SET_NAME, "planner");
        spin(60000LL * PERIOD_NS);
    } else {
        return 2;
    }
    return 0;
}

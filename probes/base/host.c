#include "base/host.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>

struct word {
    char text[64];
};

/* Empty if the file cannot be read. */
static struct word read_word(const char* path) {
    struct word word = {""};
    FILE* file = fopen(path, "re");
    if (file != NULL) {
        if (fscanf(file, "%63s", word.text) != 1) {
            word.text[0] = '\0';
        }
        fclose(file);
    }
    return word;
}

void host_describe_clocksource(struct facts* facts) {
    const struct word name =
        read_word("/sys/devices/system/clocksource/clocksource0/current_clocksource");
    facts_add(facts, "clocksource", "%s", name.text[0] != '\0' ? name.text : "unknown");
    /* A coarse clock advances once in each tick. */
    struct timespec tick;
    if (clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0) {
        facts_add(facts, "timer_tick_ns", "%ld", (long)tick.tv_nsec);
    }
}

void host_describe(struct facts* facts) {
    struct utsname system;
    uname(&system);
    facts_add(facts, "kernel", "%s", system.release);
    facts_add(facts, "kernel_build", "%s", system.version);
    facts_add(facts, "machine", "%s", system.machine);
    host_describe_clocksource(facts);
    /* Left out if unknown: two unknowns must not pass for one machine. */
    const struct word boot = read_word("/proc/sys/kernel/random/boot_id");
    if (boot.text[0] != '\0') {
        facts_add(facts, "boot_id", "%s", boot.text);
    }
}

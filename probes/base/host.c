#include "base/host.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/utsname.h>

static void describe_clocksource(struct facts* facts) {
    char name[64];
    FILE* file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    const bool known = file != NULL && fscanf(file, "%63s", name) == 1;
    facts_add(facts, "clocksource", "%s", known ? name : "unknown");
    if (file != NULL) {
        fclose(file);
    }
}

void host_describe(struct facts* facts) {
    struct utsname system;
    uname(&system);
    facts_add(facts, "kernel", "%s", system.release);
    facts_add(facts, "kernel_build", "%s", system.version);
    facts_add(facts, "machine", "%s", system.machine);
    describe_clocksource(facts);
}

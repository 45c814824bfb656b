/* What libFuzzer calls. The target is named by TAKTLAB_FUZZ_TARGET. */
#include "tests/fuzz/probe/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char* name;
    void (*run)(const uint8_t* bytes, size_t length);
} targets[] = {{"probe-options", fuzz_options},
               {"probe-requests", fuzz_requests},
               {"probe-journal", fuzz_journal},
               {"probe-frames", fuzz_frames},
               {"probe-netlink", fuzz_netlink}};

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t length) {
    const char* name = getenv("TAKTLAB_FUZZ_TARGET");
    for (size_t i = 0; name != NULL && i < sizeof targets / sizeof *targets; i++) {
        if (strcmp(name, targets[i].name) == 0) {
            targets[i].run(bytes, length);
            return 0;
        }
    }
    fputs("Set TAKTLAB_FUZZ_TARGET to the name of a folder in tests/fuzz/probe/inputs.\n", stderr);
    _Exit(2);
}

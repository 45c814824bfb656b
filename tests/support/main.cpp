#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.h"

#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
    // Debian leaves tc, bridge and nft off an ordinary user's path.
    if (const char* path = std::getenv("PATH")) {
        setenv("PATH", (std::string(path) + ":/usr/sbin:/sbin").c_str(), 1);
    }
    // Catch2 3 tells ctest that this means a skip. Catch2 2 would also give it for four failures.
    constexpr int skipStatus = 4;
    return Catch::Session().run(argc, argv) != 0 ? EXIT_FAILURE
           : takt::test::skipped                 ? skipStatus
                                                 : EXIT_SUCCESS;
}

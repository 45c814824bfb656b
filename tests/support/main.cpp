#if TAKTLAB_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
    // Debian leaves tc, bridge and nft off an ordinary user's path.
    if (const char* path = std::getenv("PATH")) {
        setenv("PATH", (std::string(path) + ":/usr/sbin:/sbin").c_str(), 1);
    }
    return Catch::Session().run(argc, argv);
}

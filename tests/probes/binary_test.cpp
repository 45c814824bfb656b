#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

#include <link.h>

#include <cstring>

using namespace takt::test;

TEST_CASE("the probe needs no loader and no shared library") {
    const std::string image = readFile(programPath("takt-probe"));
    ElfW(Ehdr) file{};
    std::memcpy(&file, image.data(), sizeof file);
    REQUIRE(image.starts_with(ELFMAG));
    REQUIRE(file.e_phnum > 0);
    for (std::size_t i = 0; i < file.e_phnum; i++) {
        ElfW(Phdr) segment{};
        std::memcpy(&segment, &image.at(file.e_phoff + i * file.e_phentsize), sizeof segment);
        CHECK(segment.p_type != PT_INTERP);
        CHECK(segment.p_type != PT_DYNAMIC);
    }
}

TEST_CASE("the probe builds and installs alone, with no C++ compiler") {
    const TempDir folder;
    const auto cmake = [](const Words& words) {
        const Finished finished = runProgram("cmake", words);
        INFO(finished.out << finished.err);
        REQUIRE(finished.status == 0);
    };
    cmake({"-S", sourceDir() / "probes", "-B", folder / "build", "-G", "Ninja",
           "-DCMAKE_CXX_COMPILER=/bin/false"});
    cmake({"--build", folder / "build"});
    cmake({"--install", folder / "build", "--prefix", folder.path()});

    CHECK(runProgram(folder / "bin/takt-probe", {"--version"}).out == "takt-probe " TAKTLAB_VERSION
                                                                      "\n");
}

#include "tests/probes/support/guard.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

#include <link.h>

#include <csignal>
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

namespace {

constexpr const char* noArmProbe = "needs qemu-user and `cmake --build --preset cross-probes`";

/// Empty if it cannot be run here.
Words emulatedProbe(const std::string& cpu) {
    const std::string emulator = cpu == "arm64" ? "qemu-aarch64" : "qemu-arm";
    const std::string probe = binaryDir() / "share/taktlab/probes" / ("takt-probe-" + cpu);
    const bool present = std::filesystem::exists(probe) &&
                         runProgram("sh", {"-c", "command -v " + emulator}).status == 0;
    return present ? Words{emulator, probe} : Words{};
}

} // namespace

// qemu-user has neither SO_TIMESTAMPING nor IP_MTU, so it is raw frames, to this machine's probe.
TEST_CASE("the ARM probes send frames on exact ticks") {
    const Words probe = emulatedProbe(GENERATE("arm64", "armv7"));
    SKIP_UNLESS(!probe.empty(), noArmProbe);
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::int64_t base = GENERATE(7LL, 4'611'686'018'427'387'903LL);
    Background receiver({programPath("takt-probe"), "receive", "--ethernet", "--count=20", "-o=-"});
    receiver.awaitReady();
    const Finished sender =
        Background(probe + Words{"send", "--ethernet=02:00:00:00:00:02", "-i=lo", "--stamps=none",
                                 "--count=20", "--period=4800Hz", "--base-time",
                                 std::to_string(base), "-o=-"})
            .finish();
    REQUIRE(sender.status == 0);

    const Column intended = parseRecording(sender.out).column("sends", "intended");
    CHECK(intended == ticksFrom(intended.at(0), 20, base, 1'000'000'000, 4800));
    const Recording received = parseRecording(receiver.finish().out);
    CHECK(received.column("received", "intended") == intended);
    CHECK(received.column("received", "sequence") == sequenceRange(0, 20));
}

TEST_CASE("the ARM probes measure wake-ups, and read the clocks") {
    const Words probe = emulatedProbe(GENERATE("arm64", "armv7"));
    SKIP_UNLESS(!probe.empty(), noArmProbe);
    Background wakeup(probe + Words{"wakeup", "--count=20", "--await-start", "-o=-"});
    wakeup.write("s");
    const Recording recording = parseRecording(wakeup.finish().out);
    CHECK(recording.column("wakeups", "sequence") == sequenceRange(0, 20));

    const Facts clocks = parseFacts(Background(probe + Words{"clocks"}).finish().out);
    CHECK(std::stoll(clocks.at("realtime_ns")) +
              std::stoll(clocks.at("tai_offset_s")) * 1'000'000'000 >
          recording.column("wakeups", "woke").at(19));
}

TEST_CASE("the ARM probes guard") {
    const Words probe = emulatedProbe(GENERATE("arm64", "armv7"));
    SKIP_UNLESS(!probe.empty(), noArmProbe);
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.asPlainUser() + probe + Words{"guard"});
    guard.ask(TAKT_ASK_REMEMBER, 1, device.note("first"));
    guard.ask(TAKT_ASK_REMEMBER, 2, device.note("second"));
    guard.ask(TAKT_ASK_START, 3, Words{"echo", "hello"});
    CHECK(guard.await(3).out == "hello\n");
    guard.signal(SIGTERM);
    CHECK(guard.exitStatus() == 0);
    CHECK(device.notes() == "second first ");
}

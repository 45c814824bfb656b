#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/probes/support/system.h"
#include "tests/support/catch.h"

#include <sys/utsname.h>

using namespace takt::test;

TEST_CASE("a recording declares its run and its tracks") {
    const Receiver receiver = Receiver::udp();
    const TempDir folder;
    const Finished probe = runSend({"--udp", receiver.address(), "--period", "2ms", "--count", "25",
                                    "-o", folder / "run.takt"});
    REQUIRE(probe.status == 0);
    CHECK(probe.out.empty());
    CHECK_THAT(probe.err, contains("25 of 25 cycles to " + receiver.address() + ", one each 2 ms"));
    CHECK_THAT(probe.err, !contains("warning"));

    utsname system{};
    uname(&system);
    const Recording recording = parseRecording(readFile(folder / "run.takt"));
    const Facts expected{{"format", "1"},          {"version", TAKTLAB_VERSION},
                         {"command", "send"},      {"transport", "udp"},
                         {"period_ns", "2000000"}, {"destination", receiver.address()},
                         {"count", "25"},          {"mode", "normal"},
                         {"stamps", "software"},   {"kernel", system.release}};
    for (const auto& [key, value] : expected) {
        CHECK(recording.hello.at(key) == value);
    }
    CHECK_FALSE(recording.hello.at("clocksource").empty());
    CHECK(recording.hello.at("boot_id") + "\n" == readFile("/proc/sys/kernel/random/boot_id"));
    CHECK_FALSE(recording.hello.contains("base_time_ns"));
    CHECK_FALSE(recording.hello.contains("margin_ns"));
    CHECK_FALSE(recording.hello.contains("interface"));

    const auto declared = [&](const std::string& name) {
        const Facts& facts = recording.tracks.at(name).facts;
        return facts.at("clock") + " " + facts.at("columns");
    };
    CHECK(declared("sends") == "tai sequence,intended,wake_target,woke,sent");
    CHECK(declared("stamps") == "realtime sequence,intended,software");
    CHECK(declared("drops") == "tai sequence,intended,reason,errno");

    CHECK(recording.end.at("reason") == "complete");
    CHECK(recording.end.at("cycles") == "25");
    CHECK(recording.end.at("stamped") == "25");
    CHECK(recording.end.at("dropped") == "0");
}

TEST_CASE("the times of a cycle are in order, on the clocks that the tracks name") {
    const Receiver receiver = Receiver::udp();
    std::int64_t previous = now(CLOCK_TAI);
    const Recording recording = recordSend({"--udp", receiver.address(), "--count", "100"});
    const std::int64_t taiOffset = std::stoll(recording.hello.at("tai_offset_s")) * 1'000'000'000;

    REQUIRE(recording.column("sends", "sequence") == sequenceRange(0, 100));
    REQUIRE(recording.column("stamps", "intended") == recording.column("sends", "intended"));
    CHECK(recording.column("sends", "wake_target") == recording.column("sends", "intended"));
    for (std::size_t i = 0; i < 100; i++) {
        const std::int64_t woke = recording.column("sends", "woke")[i];
        const std::int64_t sent = recording.column("sends", "sent")[i];
        const std::int64_t left = recording.column("stamps", "software")[i] + taiOffset;
        CHECK(recording.column("sends", "wake_target")[i] <= woke);
        CHECK(previous <= woke);
        CHECK(woke <= sent);
        CHECK(sent <= left);
        previous = left;
    }
    CHECK(previous <= now(CLOCK_TAI));
}

TEST_CASE("a rate whose period has a fraction does not drift") {
    const Receiver receiver = Receiver::udp();
    const Recording recording =
        recordSend({"--udp", receiver.address(), "--period", "4800Hz", "--count", "2401"});
    const Column& intended = recording.column("sends", "intended");
    Column expected;
    for (std::int64_t n = 0; n <= 2400; n++) {
        expected.push_back(intended.front() + n * 1'000'000'000 / 4800);
    }
    CHECK(intended == expected);
}

TEST_CASE("stage timestamps have a track of their own, and do not count as the driver's") {
    const Receiver receiver = Receiver::udp();
    const Recording recording = recordSend({"--udp", receiver.address(), "--count=20", "--stages"});
    CHECK(recording.tracks.at("queued").facts.at("clock") == "realtime");
    CHECK(recording.end.at("stamped") == "20");
    REQUIRE(recording.column("queued", "sequence") == sequenceRange(0, 20));
    REQUIRE(recording.column("stamps", "sequence") == sequenceRange(0, 20));
    for (std::size_t i = 0; i < 20; i++) {
        CHECK(recording.column("queued", "software")[i] <
              recording.column("stamps", "software")[i]);
    }
}

TEST_CASE("without timestamps there is no timestamps track and no count of them") {
    const Receiver receiver = Receiver::udp();
    const Recording recording =
        recordSend({"--udp", receiver.address(), "--count", "5", "--stamps", "none"});
    CHECK(recording.hello.at("stamps") == "none");
    CHECK_FALSE(recording.tracks.contains("stamps"));
    CHECK_FALSE(recording.end.contains("stamped"));
    CHECK(recording.column("sends", "sequence") == sequenceRange(0, 5));
}

TEST_CASE("an output that cannot be written fails before anything is sent") {
    const Receiver receiver = Receiver::udp();
    const TempDir folder;
    const Facts messages{{folder / "absent/run.takt", "No such file"}, {"/dev/full", "No space"}};
    for (const auto& [path, message] : messages) {
        const Finished probe = runSend({"--udp", receiver.address(), "-o", path});
        CHECK(probe.status == 3);
        CHECK_THAT(probe.err, contains(path) && contains(message));
    }
    CHECK_FALSE(receiver.hasMore());
}

#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

using namespace takt::test;

TEST_CASE("help and version go to standard output") {
    const std::string probe = programPath("takt-probe");
    const Finished version = runProgram(probe, {"--version"});
    CHECK(version.status == 0);
    CHECK(version.out == "takt-probe " TAKTLAB_VERSION "\n");

    const Finished commands = runProgram(probe, {"--help"});
    CHECK(commands.status == 0);
    CHECK_THAT(commands.out, contains("  send "));

    const Finished options = runSend({"--help"});
    CHECK(options.status == 0);
    CHECK_THAT(options.out, contains("--margin TIME"));
    CHECK(options.err.empty());
}

TEST_CASE("a missing or unknown command is bad usage") {
    CHECK(runProgram(programPath("takt-probe"), {}).status == 2);
    const Finished unknown = runProgram(programPath("takt-probe"), {"sned"});
    CHECK(unknown.status == 2);
    CHECK_THAT(unknown.err, contains("no command 'sned'"));
}

namespace {

void checkRefused(Words options, const std::string& message) {
    const TempDir folder;
    options.insert(options.begin(), {"--output", folder / "run.takt"});
    const Finished probe = runSend(options);
    CAPTURE(options);
    CHECK(probe.status == 2);
    CHECK_THAT(probe.err, contains(message));
    CHECK(probe.err.find('\n') == probe.err.size() - 1);
    CHECK_FALSE(std::filesystem::exists(folder / "run.takt"));
}

} // namespace

TEST_CASE("a bad option gets one line and status 2") {
    const Receiver receiver = Receiver::udp();
    const std::vector<std::pair<Words, std::string>> cases{
        {{"--period", "1000"}, "with a unit"},
        {{"--period", "1 fortnight"}, "with a unit"},
        {{"--period", "-1ms"}, "with a unit"},
        {{"--period", "1.ms"}, "with a unit"},
        {{"--period", "1.2.3ms"}, "with a unit"},
        {{"--period", "1000.5ns"}, "no finer than 1 ns"},
        {{"--period", "0Hz"}, "a rate such as"},
        {{"--period", "99999999999999999s"}, "with a unit"},
        {{"--period", "0ms"}, "from 1 µs to 3600 s"},
        {{"--period", "2000kHz"}, "from 1 µs to 3600 s"},
        {{"--period", "3600s", "--count", "1000000000000"}, "ten years"},
        {{"--period"}, "needs a value"},
        {{"--output", "--txtime"}, "needs a value"},
        {{"--count", "0"}, "from 1 to"},
        {{"--count", "1.5"}, "whole number"},
        {{"--count", "10k"}, "whole number"},
        {{"--count", "18446744073709551617"}, "whole number"},
        {{"--size", "31"}, "from 32 to"},
        {{"--margin", "400us"}, "Add --txtime"},
        {{"--txtime", "--margin", "400"}, "with a unit"},
        {{"--txtime", "--margin", "100Hz"}, "with a unit"},
        {{"--txtime=no"}, "takes no value"},
        {{"--fifo", "100"}, "from 1 to 99"},
        {{"--vlan", "4095", "-i", "lo"}, "from 0 to 4094"},
        {{"--vlan", "5"}, "needs --interface"},
        {{"--pcp", "3"}, "Add --vlan"},
        {{"--stamps", "tap"}, "software, hardware or none"},
        {{"--stamps", "hardware"}, "needs --interface"},
        {{"--stamps", "none", "--stages"}, "Leave out --stamps none"},
        {{"--dscp", "64"}, "from 0 to 63"},
        {{"--base-time", "4611686018427387904"}, "from 0 to 4611686018427387903"},
        {{"--offset", "100"}, "with a unit"},
        {{"--ethernet", "02:00:00:00:00:02"}, "one destination"},
        {{"--per", "1ms"}, "no option '--per'"},
        {{"stray"}, "no option 'stray'"},
    };
    for (const auto& [bad, message] : cases) {
        Words options{"--udp", receiver.address()};
        options.insert(options.end(), bad.begin(), bad.end());
        checkRefused(options, message);
    }
    CHECK_FALSE(receiver.hasMore());
}

TEST_CASE("a bad destination gets one line and status 2") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    checkRefused({}, "one destination");
    for (const char* udp : {"localhost:7788", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536",
                            "::1:7788", "[::ffff:127.0.0.1]:7788", ":7788"}) {
        checkRefused({"--udp", udp}, "not a numeric address and port");
    }
    for (const char* udp : {"239.1.2.3:7788", "255.255.255.255:7788", "[ff02::1]:7788"}) {
        checkRefused({"--udp", udp}, "Add --interface");
    }
    for (const char* mac : {"02:00:00:00:00", "02:00:00:00:00:02:03", "02:00:00:00:00:0g", "2"}) {
        checkRefused({"--ethernet", mac, "-i", "lo"}, "not a MAC address");
    }
    checkRefused({"--ethernet", "02:00:00:00:00:02"}, "Add --interface");
    checkRefused({"--ethernet", "02:00:00:00:00:02", "-i", "lo", "--dscp", "1"}, "Use --udp");
}

TEST_CASE("the other commands have help, and refuse bad usage") {
    const std::string probe = programPath("takt-probe");
    for (const std::string command : {"receive", "round-trip", "echo", "wakeup", "counters",
                                      "clocks", "cpu-latency", "guard"}) {
        CHECK(
            runProgram(probe, {command, "--help"}).out.starts_with("Usage: takt-probe " + command));
    }
    // With no rights over this machine, should one of them be accepted.
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::vector<std::pair<Words, std::string>> cases{
        {{"receive", "-o", "-"}, "either --udp"},
        {{"receive", "--ethernet", "--udp=127.0.0.1:7788", "-o", "-"}, "either --udp"},
        {{"receive", "--ethernet"}, "Add --output"},
        {{"receive", "--udp=239.1.2.3:7788", "-o", "-"}, "Add --interface"},
        {{"receive", "--ethernet", "--stamps=none", "-o", "-"}, "software or hardware"},
        {{"receive", "--ethernet", "--stamps=hardware", "-o", "-"}, "needs --interface"},
        {{"round-trip"}, "needs --udp"},
        {{"round-trip", "--udp=0.0.0.0:7788"}, "is for listening"},
        {{"round-trip", "--udp=127.0.0.1:7788", "--deadline=1"}, "with a unit"},
        {{"round-trip", "--udp=127.0.0.1:7788", "--txtime"}, "no option"},
        {{"round-trip", "--udp=127.0.0.1:7788", "--expect=2"}, "broadcast or multicast"},
        {{"round-trip", "--udp=127.255.255.255:7788", "--expect=257"}, "from 1 to 256"},
        {{"round-trip", "--udp=127.255.255.255:7788", "--expect=127.0.0.1,"}, "'' is neither"},
        {{"round-trip", "--udp=127.255.255.255:7788", "--expect=::1"}, "IPv4 addresses"},
        {{"round-trip", "--udp=127.255.255.255:7788", "--expect=127.0.0.1,127.0.0.1"}, "twice"},
        {{"echo"}, "needs --udp"},
        {{"echo", "--udp=239.1.2.3:7788"}, "Add --interface"},
        {{"echo", "--udp=0.0.0.0:7788", "--vlan=5"}, "needs --interface"},
        {{"wakeup", "--period=3600s", "--count=1000000000000"}, "ten years"},
        {{"clocks", "--restore", "0,10000,64"}, "FREQ,TICK,STATUS,TAI"},
        {{"clocks", "--restore", "0,10000,64,0,1"}, "FREQ,TICK,STATUS,TAI"},
        {{"clocks", "--restore", "0.5,10000,64,0"}, "FREQ,TICK,STATUS,TAI"},
        {{"clocks", "--restore-phc", "-5"}, "needs --interface"},
        {{"clocks", "-i", "lo", "--restore-phc", "5ppm"}, "whole number"},
        {{"clocks", "-i", "lo", "--set-stamping", "1"}, "takes TX,RX"},
        {{"clocks", "-i", "lo", "--set-stamping", "4294967297,0"}, "takes TX,RX"},
        {{"counters", "--every", "1ms"}, "from 10 ms"},
        {{"cpu-latency", "--hold", "1999999999500ns"}, "whole microseconds"},
        {{"guard", "--lease", "0s"}, "from 1 ms"},
    };
    for (const auto& [words, message] : cases) {
        const Finished finished = runProgram(probe, words);
        CHECK(finished.status == 2);
        CHECK_THAT(finished.err, contains(message));
    }
}

TEST_CASE("a period may be typed in any unit, or as a rate") {
    const Receiver receiver = Receiver::udp();
    const Facts periods{{"1ms", "1000000"},       {"400us", "400000"},
                        {"400\u00b5s", "400000"}, {"400\u03bcs", "400000"},
                        {"0.5 ms", "500000"},     {"31.25us", "31250"},
                        {"1500.0ns", "1500"},     {"2.000000001s", "2000000001"},
                        {"8kHz", "125000"},       {"4800Hz", "208333.333333333"},
                        {"0.5Hz", "2000000000"},  {"59.94Hz", "16683350.016683350"}};
    for (const auto& [typed, ns] : periods) {
        CHECK(recordSend({"--udp", receiver.address(), "--count=1", "--period=" + typed})
                  .hello.at("period_ns") == ns);
    }
}

// docs/capacity.md, under caps on memory and on CPU time. Unlike the clock's, that does not depend
// on what else the machine does.
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/generated_trips.h"
#include "tests/support/gzip.h"
#include "tests/support/takt.h"

#include <cstring>
#include <fstream>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::int64_t million = 1'000'000;

std::string little(std::uint64_t value, int bytes = 4) {
    return bytesOf(value, bytes, std::endian::little);
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t time = 0; time < times; ++time) {
        all += text;
    }
    return all;
}

/// `text(n)` for each n, joined.
std::string numbered(int count, const std::function<std::string(std::string)>& text) {
    std::string all;
    for (int n = 1; n <= count; ++n) {
        all += text(std::to_string(n));
    }
    return all;
}

/// A million frames. Three bytes at that place are a frame's number divided by `each`, and the one
/// at `counterPlace` is the remainder.
std::string flood(const std::string& frame, std::size_t place, std::uint64_t each = 1,
                  std::optional<std::size_t> counterPlace = {}) {
    const std::size_t headBytes = pcapFile({}).size();
    const std::string record = pcapFile({{today, frame}}).substr(headBytes);
    std::string file = pcapFile({}) + repeated(record, million);
    for (std::uint64_t n = 0; n < million; ++n) {
        const std::size_t start = headBytes + (n + 1) * record.size() - frame.size();
        file.replace(start + place, 3, bytesOf(n / each, 3));
        if (counterPlace) {
            file[start + *counterPlace] = char(n % each);
        }
    }
    return file;
}

struct Limits : Takt {
    Finished capped(std::vector<std::string> words, std::size_t mebibytes = 300) const {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        return runProgram(programPath("takt"), words, 4 * usualLimit);
#endif
        words.insert(words.begin(), {"--cpu=20", "--data=" + std::to_string(mebibytes * mebibyte),
                                     programPath("takt")});
        return runProgram("prlimit", words);
    }
    std::string refusal(const std::string& bytes) const {
        return refusalOf(file("data", bytes));
    }
    std::string refusalOf(const std::string& path) const {
        const Finished finished = capped({"analyze", path});
        CHECK(finished.status == 2);
        return finished.err;
    }
    Json result(const std::string& bytes, const std::string& command = "analyze") const {
        const Finished finished = capped({command, file("data", bytes), "--json"}, 400);
        INFO(finished.err);
        REQUIRE(finished.status == 0);
        return Json::parse(finished.out);
    }
    std::string warnings(const std::string& bytes) const {
        return result(bytes)["warnings"].dump();
    }
    std::string planRefusal(const std::string& top, const std::string& rest = {}) const {
        const std::string plan =
            top + "\nname = 'p'\ndevices.a.local = true\n" +
            "test = { kind = 'wakeup', sender = 'a', period = '1ms', count = 9 }\n";
        const Finished finished = capped(
            {"run", file("plan.toml", plan + rest), "--dry-run", "--workspace", workspace()});
        CHECK(finished.status == 2);
        return finished.err;
    }
};

} // namespace

TEST_CASE_METHOD(Limits, "capacity: a capture ends at a record or interface that is past them") {
    const Records few = narrowRecords(20);
    const std::string huge = little(0xFFFFFFF0);
    CHECK_THAT(warnings(pcapFile(few) + little(0, 8) + huge + huge + "frame"),
               contains("damaged") && contains("20 whole records"));
    CHECK_THAT(warnings(pcapngSection(few) + little(6) + huge + little(0)),
               contains("maximum of 64 MiB") && contains("20 whole records"));

    CHECK(result(pcapngSection(few, std::vector<PcapngInterface>(4096)))["frames"] == 20);
    CHECK_THAT(warnings(pcapngSection(few, std::vector<PcapngInterface>(4097))),
               contains("maximum of 4,096 interfaces"));
}

TEST_CASE_METHOD(Limits, "capacity: of a million unrelated flows, what is left out is counted") {
    constexpr std::size_t sourceMac = 9;
    constexpr std::size_t sourceIp = 27;
    const Json read = result(flood(udpFrame(9, "data"), sourceIp));
    CHECK(read["frames"] == million);
    CHECK(read["other_streams"].size() == 65'536);
    CHECK_THAT(read["warnings"].dump(), contains("Left out 934,464 frames"));

    CHECK_THAT(result(flood(udpFrame(9, "data"), sourceIp), "delay")["warnings"].dump(),
               contains("Left out 934,464 frames"));
    // A delay follows a stream whatever its MAC address, and here each has sixteen.
    CHECK_THAT(
        result(flood(udpFrame(9, "data"), sourceIp, 16, sourceMac), "delay")["warnings"].dump(),
        contains("Left out 868,928 frames"));
}

TEST_CASE_METHOD(Limits, "capacity: streams within flows count too") {
    // Four frames of RTP to a source, and 256 sources to a UDP port.
    constexpr std::size_t ssrc = 50;
    std::string file = flood(udpFrame(9, rtpPayload(0, 0)), ssrc + 1, 4, ssrc - 5);
    const std::size_t recordBytes = (file.size() - 24) / million;
    for (std::size_t n = 0; n < million; ++n) {
        file.replace(24 + n * recordBytes + 16 + 34, 2, bytesOf(n / 1024, 2));
    }
    const Json read = result(file);
    CHECK(read["other_streams"].size() == 65'536);
    CHECK_THAT(read["warnings"].dump(), contains("Left out 737,856 frames"));
}

TEST_CASE_METHOD(Limits, "capacity: a gzip that unpacks to 20 GiB is refused") {
    const auto bomb = [&](const std::string& head, const std::string& row) {
        return gzipped(head) + repeated(gzipped(repeated(row, mebibyte / row.size())), 20'000);
    };
    CHECK_THAT(refusal(bomb(pcapFile({}), std::string(16, '\0'))), contains("unpack it first"));
    CHECK_THAT(refusal(bomb("rtt_us\n", "1\n")), contains("unpack it first"));
    for (const std::string& packed :
         {bomb(pcapFile({}), std::string(16, '\0')),
          runProgram("sh", {"-c", R"(head -c 1G /dev/zero | cat "$0" - | zstd -c)",
                            file("head", pcapFile({}))})
              .out}) {
        const Finished piped =
            runProgram("sh", {"-c", R"(cat "$1" | prlimit --cpu=20 "$0" analyze -)",
                              programPath("takt"), file("data", packed)});
        CHECK(piped.status == 2);
        CHECK_THAT(piped.err, contains("standard input unpacks to over 300 times"));
    }
    CHECK(result(gzipped(pcapFile({}) + std::string(32 * mebibyte, '\0')))["frames"] ==
          2 * mebibyte);
}

TEST_CASE_METHOD(Limits,
                 "capacity: long inputs are measured exactly, in a fraction of their size") {
    constexpr std::int64_t count = 3 * million;
    const auto measured = [&](std::vector<std::string> words) {
        words.emplace_back("--json");
        const Finished finished = capped(words, 110);
        INFO(finished.err);
        REQUIRE(finished.status == 0);
        return Json::parse(finished.out)["measurements"].at(0);
    };
    SECTION("a round trip's recording, which loses one reply in ten") {
        GeneratedTrips trips(count, 10);
        std::ofstream recording(path("trips"));
        recording << trips.opening();
        while (!trips.done()) {
            recording << trips.next(10'000);
        }
        recording << trips.ending() << std::flush;
        const Json trip = measured({"analyze", path("trips")});
        CHECK(trip["lost"] == count / 10);
        CHECK(trip["stats_ns"]["count"] == count - count / 10);
        CHECK(trip["stats_ns"]["max"] == GeneratedTrips::worstNs);
    }
    SECTION("a delay by content, and a capture whose clock went back") {
        const auto write = [&](const char* name,
                               const std::function<std::int64_t(std::int64_t)>& timeOf) {
            std::string record = pcapFile({{today, udpFrame(9, "12345678")}}).substr(24);
            std::ofstream capture(path(name));
            capture << pcapFile({});
            for (std::int64_t n = 0; n < count; ++n) {
                const auto time = std::uint64_t(today + timeOf(n));
                const std::array<std::uint32_t, 2> parts{std::uint32_t(time / 1'000'000'000),
                                                         std::uint32_t(time % 1'000'000'000)};
                const std::uint64_t content = std::uint64_t(n) * 0x9E3779B97F4A7C15;
                std::memcpy(record.data(), parts.data(), 8);
                std::memcpy(&record[16 + 42], &content, 8);
                capture << record;
            }
            return path(name);
        };
        const Json delay = measured(
            {"delay", write("a", [](auto n) { return n * 10'000; }),
             write("b", [](auto n) { return n * 10'000 + (n == 2 * million ? 7000 : 500); })});
        CHECK(delay["lost"] == 0);
        CHECK(delay["stats_ns"]["count"] == count);
        CHECK(delay["stats_ns"]["p99.9"] == 500);
        CHECK(delay["stats_ns"]["max"] == 7000);
        const Json sorted = measured(
            {"analyze", write("a", [](auto n) { return (n + million) % count * 10'000; })});
        CHECK(sorted["stats_ns"]["count"] == count - 1);
        CHECK(sorted["stats_ns"]["range"] == 0);
    }
    SECTION("a table") {
        const std::string half = repeated("12.345,a remark of some length\r\n", count / 2);
        const Json table = measured(
            {"analyze", file("table.csv", "rtt_us,remark\r\n" + half + "99,x\r\n" + half)});
        CHECK(table["stats_ns"]["count"] == count + 1);
        CHECK(table["stats_ns"]["max"] == 99'000);
    }
}

TEST_CASE_METHOD(Limits, "capacity: results") {

    CHECK_THAT(refusal("rtt_us\n1\n" + repeated("1,", 10 * mebibyte)), contains("1 MiB"));
    CHECK_THAT(refusal("# Histogram\n" + repeated("1 ", 10 * mebibyte)), contains("1 MiB"));
    CHECK_THAT(refusal("rtt_us\n\"1\n" + repeated("2\n", 2 * mebibyte)), contains("1 MiB"));
    CHECK_THAT(refusal(repeated(repeated("1,", 20'000) + "\n", 400)), contains("4,096 columns"));
    CHECK_THAT(refusal(repeated("a,", 400'000) + "\n" + repeated("1,2\n", 400)),
               contains("4,096 columns"));
    CHECK_THAT(refusal("# Histogram\n1" + repeated(" 1", 4097)), contains("4096 threads"));
    CHECK_THAT(refusal("# Histogram\n1 100000000001\n"), contains("100,000,000,000 samples"));
    CHECK_THAT(refusal("# Histogram\n1" + repeated(" 100000000000", 4000)),
               contains("100,000,000,000 samples"));
    CHECK_THAT(refusal("{\"round_trips\":" + repeated("[", 500'000)), contains("nested over 64"));
    CHECK_THAT(refusal(numbered(1001,
                                [](const std::string& n) {
                                    return "64 bytes from " + n + ": icmp_seq=1 time=1 ms\n";
                                })),
               contains("1000 responders"));
}

TEST_CASE_METHOD(Limits, "capacity: a recording ends at a record or track that is past them") {
    const auto record = [](std::uint64_t type, const std::string& body) {
        return little(type) + little(body.size()) + body;
    };
    const std::string head = "\x89TAKT\r\n\x1a" + record(1, "format=1\ncommand=receive\n");
    CHECK_THAT(warnings(head + little(4) + little(0xFFFFFFF0)), contains("maximum of 1 MiB"));
    CHECK_THAT(warnings(head + record(2, "idid"
                                         "columns=" +
                                             repeated("a,", 65))),
               contains("64 columns"));
    CHECK_THAT(warnings(head + numbered(1025,
                                        [&](const std::string& n) {
                                            return record(2, little(std::stoul(n)) + "columns=a");
                                        })),
               contains("1,024 tracks"));
}

TEST_CASE_METHOD(Limits, "capacity: plans") {
    CHECK_THAT(planRefusal(repeated("#\n", mebibyte)), contains("over 1 MiB"));
    CHECK_THAT(planRefusal(repeated("a.", 400'000) + "a = 1"), contains("20,000 dots"));
    CHECK_THAT(planRefusal(repeated("a.", 19'000) + "a = 1"), contains("over 32 deep"));
    CHECK_THAT(planRefusal("a = " + repeated("[", 400'000)), contains("line 1"));
    CHECK_THAT(planRefusal("schedule.at = '" + repeated(" ", 900'000) + "'"), contains("line 1"));
    CHECK_THAT(planRefusal("schedule.every = '1" + repeated(" ", 900'000) + "x'"),
               contains("line 1"));

    const auto periods = [](int count) {
        return "sweep.period = [" +
               numbered(count, [](const std::string& n) { return "'" + n + "us',"; }) + "]\n";
    };
    CHECK_THAT(planRefusal(periods(11) + "repeats = 1000"), contains("10000 runs"));
    CHECK_THAT(planRefusal(periods(10'001)), contains("10000 runs"));
    CHECK_THAT(planRefusal("", numbered(2000,
                                        [](const std::string& n) {
                                            return "[loads.l" + n + "]\n[configurations.c" + n +
                                                   "]\n";
                                        })),
               contains("10000 runs"));
    CHECK_THAT(planRefusal(periods(9000) + "ask = '" + repeated("a", 900'000) + "'"),
               contains("too large"));
    CHECK_THAT(
        planRefusal(periods(9000) + "limits.require = [" + repeated("'lost<1',", 50'000) + "]"),
        contains("too large"));
}

// The command line on generated captures.

#include "tests/bench/inputs.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

#include <fmt/core.h>

using namespace takt::test;

namespace {

constexpr int repeats = 9;

void analyze(Timed& timed, const std::string& file, const Generated& form) {
    timed.run({programPath("takt"), "analyze", file, "--json"});
    const nlohmann::json all = nlohmann::json::parse(timed.out)["measurements"];
    REQUIRE(std::ssize(all) == form.streams);
    REQUIRE(all[0]["frames"] == form.frames / form.streams);
    REQUIRE(all[0]["lost"] == (form.unknown ? nlohmann::json() : nlohmann::json(0)));
    if (form.streams == 1) {
        REQUIRE(all[0]["stats_ns"]["max"] > 19'600);
        REQUIRE_THAT(all[0]["patterns"].at(0)["every_ns"].get<double>(), near(5e9, 1e6));
    }
}

} // namespace

TEST_CASE("analyze and import", "[files]") {
    const Generated form{.pcapng = GENERATE(false, true), .unknown = GENERATE(false, true)};
    const Takt takt;
    const std::string file = takt.path("capture");
    generate(file, form);
    Timed ours;
    Timed peer;
    Timed import;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        analyze(ours, file, form);
        peer.run({"tcpdump", "-r", file, "--count"});
        REQUIRE_THAT(peer.out, contains(fmt::format("{} packets", form.frames)));
        std::filesystem::remove(takt.workspace());
        import.run({programPath("takt"), "import", file, "--workspace", takt.workspace()});
    }
    const std::string name = fmt::format("{}, {} payload", form.pcapng ? "pcapng" : "pcap",
                                         form.unknown ? "unknown" : "known");
    reportRatio("analyze " + name, ours.median(), "tcpdump --count", peer.median());
    reportRatio("import " + name, import.median(), "analyze", ours.median());
    fmt::print("its peak memory: {:.0f} MB; workspace: {:.2f} bytes a frame\n", import.megabytes,
               static_cast<double>(std::filesystem::file_size(takt.workspace())) /
                   static_cast<double>(form.frames));
}

TEST_CASE("a check of gates", "[files]") {
    const std::string clock = GENERATE("capture", "fit");
    const Takt takt;
    const std::string file = takt.path("capture");
    generate(file, {});
    const std::string schedule =
        "taprio num_tc 1 map 0 base-time 700000 sched-entry S 1 600000 sched-entry S 0 400000";
    Timed plain;
    Timed checked;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        analyze(plain, file, {});
        checked.run({programPath("takt"), "gates", file, "--json", "--rate", "1Gbit", "--clock",
                     clock, "--schedule", schedule});
        const nlohmann::json found = nlohmann::json::parse(checked.out);
        REQUIRE((found["frames"] == usualFrames() && found["violations"] == 0));
    }
    reportRatio("gates, with the clock '" + clock + "'", checked.median(), "analyze",
                plain.median());
    fmt::print("its peak memory: {:.0f} MB\n", checked.megabytes);
}

TEST_CASE("many streams", "[files]") {
    const std::int64_t each = usualFrames() / 20'000;
    const auto [few, many] =
        GENERATE_COPY(std::pair(Generated{}, Generated{.streams = 1000}),
                      std::pair(Generated{.frames = 2000 * each, .streams = 2000},
                                Generated{.frames = 20'000 * each, .streams = 20'000}));
    const TempDir folder;
    generate(folder / "few", few);
    generate(folder / "many", many);
    Timed ofFew;
    Timed ofMany;
    for (int repeat = 0; repeat < 3; ++repeat) {
        analyze(ofFew, folder / "few", few);
        analyze(ofMany, folder / "many", many);
    }
    reportRatio(fmt::format("{} frames in {} streams", many.frames, many.streams), ofMany.median(),
                fmt::format("{} in {}", few.frames, few.streams), ofFew.median());
    fmt::print("its peak memory: {:.0f} MB\n", ofMany.megabytes);
}

TEST_CASE("ten times the length", "[files]") {
    const Takt takt;
    const std::string program = programPath("takt");
    std::array<Timed, 2> imports;
    std::array<Timed, 2> delays;
    for (std::size_t longer = 0; longer < 2; ++longer) {
        const std::int64_t frames = usualFrames() * (longer == 0 ? 1 : 10);
        generate(takt.path("capture"), {.frames = frames});
        imports.at(longer).run(
            {program, "import", takt.path("capture"), "--workspace", takt.workspace()});
        generate(takt.path("capture"), {.frames = frames / 2});
        generate(takt.path("later"), {.frames = frames / 2, .delayNs = 5000});
        delays.at(longer).run(
            {program, "delay", takt.path("capture"), takt.path("later"), "--json"});
        const nlohmann::json statistics =
            nlohmann::json::parse(delays.at(longer).out)["measurements"].at(0)["stats_ns"];
        REQUIRE((statistics["count"] == frames / 2 && statistics["max"] == 5000));
    }
    for (const auto& [name, both] : {std::pair("import", imports), {"delay", delays}}) {
        reportRatio(fmt::format("{} of ten times the frames", name), both[1].median(), "the usual",
                    both[0].median());
        reportRatio("its peak memory", both[1].megabytes, "the usual", both[0].megabytes, "MB");
    }
}

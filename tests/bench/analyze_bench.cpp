// The command line on generated captures. Each time is a whole command's, with the file cached.

#include "tests/bench/inputs.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

#include <fmt/core.h>

using namespace takt::test;

namespace {

struct Best {
    double seconds = INFINITY;
    double userSeconds = INFINITY;
    double megabytes = 0;
    std::string out;

    void run(const std::vector<std::string>& command) {
        std::vector<std::string> words{"-f", "peak %M user %U"};
        words.insert(words.end(), command.begin(), command.end());
        Finished finished;
        seconds = std::min(seconds, secondsFor([&] { finished = runProgram("time", words); }));
        INFO(finished.err);
        REQUIRE(finished.status == 0);
        megabytes =
            std::max(megabytes,
                     std::stod(finished.err.substr(finished.err.rfind("peak ") + 5)) * 1024 / 1e6);
        userSeconds =
            std::min(userSeconds, std::stod(finished.err.substr(finished.err.rfind("user ") + 5)));
        out = finished.out;
    }

    void analyze(const std::string& file, const Generated& form) {
        run({programPath("takt"), "analyze", file, "--json"});
        const nlohmann::json all = nlohmann::json::parse(out)["measurements"];
        REQUIRE(std::ssize(all) == form.streams);
        REQUIRE(all[0]["frames"] == form.frames / form.streams);
        REQUIRE(all[0]["lost"] == 0);
        if (form.streams == 1) {
            REQUIRE(all[0]["stats_ns"]["max"] > 19'600);
            REQUIRE_THAT(all[0]["patterns"].at(0)["every_ns"].get<double>(), near(5e9, 1e6));
        }
    }
};

constexpr int repeats = 9;

} // namespace

TEST_CASE("analyze and import", "[files]") {
    const Generated form{.pcapng = GENERATE(false, true)};
    const Takt takt;
    const std::string file = takt.path("capture");
    generate(file, form);
    Best ours;
    Best peer;
    Best import;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        ours.analyze(file, form);
        peer.run({"tcpdump", "-r", file, "--count"});
        REQUIRE_THAT(peer.out, contains(fmt::format("{} packets", form.frames)));
        std::filesystem::remove(takt.workspace());
        import.run({programPath("takt"), "import", file, "--workspace", takt.workspace()});
    }
    const std::string name = form.pcapng ? "pcapng" : "pcap";
    reportRatio("analyze " + name, ours.seconds, "tcpdump --count", peer.seconds);
    fmt::print("its peak memory: {:.0f} MB\n", ours.megabytes);
    reportRatio("import " + name, import.seconds, "analyze", ours.seconds);
    fmt::print("workspace: {:.2f} bytes a frame\n",
               static_cast<double>(std::filesystem::file_size(takt.workspace())) /
                   static_cast<double>(form.frames));
}

TEST_CASE("many streams, and ten times the size", "[files]") {
    const Generated form =
        GENERATE(Generated{.streams = 1000}, Generated{.frames = 10 * usualFrames()});
    const TempDir folder;
    generate(folder / "usual", {});
    generate(folder / "other", form);
    Best usual;
    Best other;
    for (int repeat = 0; repeat < (form.streams > 1 ? repeats : 3); ++repeat) {
        usual.analyze(folder / "usual", {});
        other.analyze(folder / "other", form);
    }
    reportRatio(form.streams > 1 ? "1,000 streams" : "ten times the frames", other.seconds,
                "the usual", usual.seconds);
    // Which holds even where so large a file does not stay cached.
    reportRatio("its user time", other.userSeconds, "the usual", usual.userSeconds);
    fmt::print("its peak memory: {:.0f} MB\n", other.megabytes);
}

// A live round trip, from its probe's output on, as fast as the workbench takes it. The output is
// generated, and saved each ten seconds of its own time.

#include "core/import/recording.h"
#include "core/lab/run/recent.h"
#include "core/lab/run/review.h"
#include "core/workbench/keeping/run_keeper.h"
#include "tests/bench/inputs.h"
#include "tests/support/catch.h"
#include "tests/support/generated_trips.h"
#include "tests/support/takt.h"

#include <fmt/core.h>
#include <sys/stat.h>

using namespace takt;
using namespace takt::test;

namespace {

/// Since this was last asked.
double peakMegabytes() {
    const std::string status = readFile("/proc/self/status");
    writeFile("/proc/self/clear_refs", "5");
    return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
}

double spilledBytes() {
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code gone;
        struct stat file {};
        if (read_symlink(entry.path(), gone).filename().string().starts_with("taktlab-spill") &&
            stat(entry.path().c_str(), &file) == 0) {
            return static_cast<double>(file.st_size);
        }
    }
    return 0;
}

void record(GeneratedTrips& trips, RunData& data, RunKeeper& keeper) {
    Recording recording;
    const auto feed = [&](const std::string& bytes) {
        recording.feed({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
    };
    feed(trips.opening());
    data.tracks = {recording.tracks.begin(), recording.tracks.end()};
    while (!trips.done()) {
        for (int tenth = 0; tenth < 100 && !trips.done(); ++tenth) {
            feed(trips.next(1000));
        }
        lab::Live live{.streams = {{}}};
        lab::measureRecent(data, live);
        keeper.save(data);
    }
    feed(trips.ending());
    data.run.state = RunState::complete;
    data.run.provenance.unanalysed = true;
    keeper.save(data);
}

void runFor(std::int64_t cycles) {
    const Takt takt;
    const lab::Listener silent;
    RunKeeper keeper(
        takt.workspace(),
        [&](auto patience) { return Workspace::openOrCreate(takt.workspace(), patience); }, silent);
    RunData data{{.name = "long", .state = RunState::running, .origin = Origin::generated}};
    GeneratedTrips trips(cycles);
    peakMegabytes();
    const double recording = secondsFor([&] { record(trips, data, keeper); });
    const double whileRecording = peakMegabytes();
    const double analysing = secondsFor([&] {
        lab::analyse(data, {});
        keeper.save(data);
    });
    const auto each = [&](double bytes) { return bytes / static_cast<double>(cycles); };
    fmt::print(
        "{} generated cycles: stored in {:.1f} s within {:.0f} MB; analysed in {:.1f} s within "
        "{:.0f} MB; {:.1f} bytes a cycle in the workspace, and {:.1f} in the spill file\n",
        cycles, recording, whileRecording, analysing, peakMegabytes(),
        each(static_cast<double>(std::filesystem::file_size(takt.workspace()))),
        each(spilledBytes()));
    const Summary summary = data.run.measurements.at(0).summary;
    REQUIRE(summary.statistics.count == cycles);
    REQUIRE(summary.statistics.max == GeneratedTrips::worstNs);
    REQUIRE(summary.lost == 0);
    REQUIRE(summary.patterns.value().at(0).occurrences == (cycles + 24'999) / 50'000);
    data = {};

    Timed plot;
    plot.run({programPath("takt"), "plot", "1", "--kind", "time", "-o", takt.path("time.png"),
              "--workspace", takt.workspace()});
    fmt::print("plotted from the workspace in {:.1f} s within {:.0f} MB\n", plot.median(),
               plot.megabytes);
    std::fflush(stdout);
}

} // namespace

TEST_CASE("a live run, and one of ten times the length", "[long]") {
    // A pattern needs five spikes, and one comes in each 50,000 cycles.
    const std::int64_t cycles = std::max<std::int64_t>(usualFrames() / 5, 400'000);
    runFor(cycles);
    runFor(10 * cycles);
}

TEST_CASE("a day at 10 kHz, and a tenth of one", "[day]") {
    runFor(86'400'000);
    runFor(864'000'000);
}

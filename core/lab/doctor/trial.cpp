#include "core/lab/doctor/trial.h"

#include "core/import/recording_import.h"
#include "core/lab/campaign/kernel.h"
#include "core/lab/run/holding.h"
#include "core/lab/run/obstacles.h"
#include "core/lab/run/review.h"
#include "core/lab/run/runner.h"
#include "core/measure/streams/frame_account.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt::lab {
namespace {

/// For a run that is only looked at.
class Unkept final : public RunStore {
public:
    void save(RunData& data) override { data.run.id = RunId{1}; }
    void finishWithNewTracks(RunData& data) override { save(data); }
};

using Level = Finding::Level;

constexpr std::int64_t trialFrames = 100;
constexpr std::int64_t fewestTrialFrames = 5;
constexpr double longestTrialNs = 2e9;

Finding offloadFinding(const std::string& subject, const Holding& holding,
                       const std::string& ofEtf) {
    using Kind = Holding::Kind;
    const auto finding = [&](Level level, const char* title, const char* fix) {
        return Finding{level,
                       subject,
                       "launch_time",
                       title,
                       holding.kind == Kind::unknown ? ofEtf : holding.evidence,
                       fix};
    };
    switch (holding.kind) {
    case Kind::held:
        return finding(Level::ok, "Launch time is honoured", "");
    case Kind::early:
    case Kind::someEarly:
        return finding(Level::failure, "The NIC does not hold frames until their launch time",
                       "Its driver accepts offload, but does not do it. Use another queue or NIC, "
                       "or set offload = false.");
    case Kind::late:
    case Kind::someLate:
        return finding(holding.kind == Kind::late ? Level::failure : Level::warning,
                       "Frames leave the NIC late",
                       "Raise the delta. The margin finder measures a safe value.");
    case Kind::unknown:
        break;
    }
    return finding(Level::warning, "It could not be told whether the NIC holds the frames",
                   "That takes the NIC's own timestamps, or a tap. Some NICs have no timestamps to "
                   "spare beside ptp4l.");
}

/// `offloadedDelta` is etf's, if the NIC is to hold the frames.
void judgeLaunchTime(const std::string& subject, const FrameAccount& account,
                     std::optional<double> offloadedDelta, std::vector<Finding>& findings) {
    const Fates& fates = account.fates;
    const std::optional<double> held = account.statisticsOf(Stage::qdisc).p50;
    std::string evidence =
        fmt::format("etf dropped {} of {}", fates.droppedLate + fates.droppedExpired,
                    formatCount(fates.attempted(), "frame"));
    if (held) {
        evidence += "; it held the others for a median of " + formatDuration(*held);
    }
    if (fates.droppedLate + fates.droppedExpired == 0) {
        findings.push_back(
            offloadedDelta
                ? offloadFinding(subject, Holding::of(account, *offloadedDelta), evidence)
                : Finding{Level::ok, subject, "launch_time", "Launch time is honoured", evidence});
        return;
    }
    if (offloadedDelta && fates.dropped() < fates.attempted()) {
        findings.push_back(
            offloadFinding(subject, Holding::of(account, *offloadedDelta), evidence));
    }
    findings.push_back(
        {fates.dropped() == fates.attempted() ? Level::failure : Level::warning, subject,
         "launch_time",
         fates.droppedLate >= fates.droppedExpired ? "Frames reach etf too late"
                                                   : "Frames expire in etf",
         evidence,
         fmt::format("Raise the {}. The margin finder measures a safe value.",
                     fates.droppedLate >= fates.droppedExpired ? "margin" : "delta")});
}

void judgeStream(const std::string& subject, const StreamPlan& plan, const FrameAccount& account,
                 std::optional<double> offloadedDelta, bool tapFile,
                 std::vector<Finding>& findings) {
    const auto add = [&](const char* check, bool good, const char* ifGood, const char* ifBad,
                         const std::string& evidence, const char* fix) {
        findings.push_back({good ? Level::ok : Level::warning, subject, check,
                            good ? ifGood : ifBad, evidence, good ? "" : fix});
    };
    const Fates& fates = account.fates;
    const std::int64_t left = fates.attempted() - fates.dropped();

    const std::int64_t timestamped = account.statisticsOf(Stage::qdisc).count.value_or(0);
    if (plan.margin && timestamped + fates.dropped() > 0) {
        judgeLaunchTime(subject, account, offloadedDelta, findings);
    }
    if (fates.outsideGate && left > 0) {
        add("gates", fates.outsideGate == 0, "Frames leave while their gate is open",
            "Frames leave while their gate is closed",
            fmt::format("{} of {} left outside it", *fates.outsideGate, formatCount(left, "frame")),
            "With offload, check that the NIC's clock is on CLOCK_TAI. Without offload, widen the "
            "window.");
    }
    if (plan.timestamps != "none" && left > 0) {
        add("stamps", timestamped == left, "Send timestamps arrive", "Send timestamps are missing",
            fmt::format("{} of {} that left were timestamped", timestamped,
                        formatCount(left, "frame")),
            "Nothing but a capture then shows when a frame left, or that its launch time was "
            "honoured. See `ethtool -T`.");
    }
    if (account.timestampSource == timestamp_sources::sender) {
        if (!tapFile) {
            add("frames", false, "", "Nothing receives at the far end",
                "the stream has no capture and no receiver",
                "Add [capture] or a receiver, or loss on the wire stays unknown.");
        }
    } else if (left > 0) {
        add("frames", fates.notSeen == 0, "Frames arrive", "Frames go missing",
            fmt::format("{} of {} that left were seen, with {} timestamps", fates.onWire,
                        formatCount(left, "frame"), account.timestampSource),
            "Check the cable, and the counters in `ip -s link`.");
        const std::optional<double> transit = account.statisticsOf(Stage::wire).p50;
        // A frame cannot arrive before it left, and no bench link takes this long.
        add("clocks", transit && *transit >= 0 && *transit < 5e6, "The clocks at both ends agree",
            "The clocks at the two ends are not known to agree",
            transit
                ? "frames took a median of " + formatDuration(*transit) + " from one to the other"
                : "nothing in the plan synchronises them, or they differ by seconds",
            "Period deviation does not need it, but launch error does. Add ptp4l to both tunings, "
            "or synchronised = true if something else keeps them together.");
    }
}

void judgeRoundTrip(const std::string& subject, const Measurement& main,
                    std::vector<Finding>& findings) {
    const Summary& summary = main.summary;
    const bool good = summary.lost == 0;
    std::string evidence = fmt::format("{} of {} came", summary.statistics.count.value_or(0),
                                       formatCount(summary.frames.value_or(0)));
    evidence += summary.statistics.max
                    ? ", the slowest after " + formatDuration(*summary.statistics.max)
                    : "";
    for (const std::string& warning : textsOf(main.allNotices())) {
        evidence += ". " + warning;
    }
    findings.push_back(
        {good ? Level::ok : Level::warning, subject, "replies",
         good ? "Replies arrive" : "Replies go missing", evidence,
         good ? "" : "Check that every responder is on, and the counters in `ip -s link`."});
}

std::optional<double> offloadedDeltaIn(const Run& run, const StreamPlan& stream) {
    if (run.settings.value(stream.name, "etf_offload") != "on") {
        return std::nullopt;
    }
    return static_cast<double>(run.settings.number(stream.name, "delta_ns").value_or(0));
}

/// Whether the bench as it stands can try the cell. Says why not, once for each configuration.
bool canTry(Bench& bench, const Cell& cell, std::vector<Finding>& findings) {
    const std::vector<WrongKernel> wrong = wrongKernels(bench, cell);
    const bool rewired = cell.request != bench.plan().cells.front().request;
    if (!wrong.empty() || rewired) {
        findings.push_back(
            {Level::warning, cell.configuration.empty() ? cell.name : cell.configuration, "trial",
             "It was not tried", rewired ? "it asks for a change at the bench" : wrong[0].words(),
             "The campaign sees to that when it gets there."});
    }
    return wrong.empty() && !rewired;
}

/// Only the NIC's own timestamps show what it does with a frame.
void addNicTimestamps(Bench& bench, Cell& trial) {
    for (StreamPlan& stream : trial.streams) {
        const Tuning& tuning = trial.tuningOf(stream.sender);
        if (trial.kind.isOneWay() && stream.timestamps != "hardware" && offloadsTime(tuning)) {
            Device& device = bench.device(stream.sender);
            if (const Surroundings found = Surroundings::read(device, trial);
                found.nic.timestampsSends() && !timestampsStarvePtp(tuning, device, found)) {
                stream.timestamps = "hardware";
            }
        }
    }
}

Finding caution(const std::string& subject, const Notice& notice) {
    Finding finding = failure(subject, "tuning", "The tuning has a catch", notice.text);
    finding.level = Level::warning;
    return finding;
}

/// Adds what stands in its way, unless an earlier trial has. False if anything does.
bool isClear(Bench& bench, const Cell& cell, std::vector<Finding>& findings) {
    const auto add = [&](const Finding& finding) {
        if (std::ranges::none_of(findings, [&](const Finding& each) {
                return each.subject == finding.subject && each.evidence == finding.evidence;
            })) {
            findings.push_back(finding);
        }
    };
    Run planned;
    reviewSetUp(cell, planned);
    for (const Notice& each : planned.notices) {
        if (each.code == periodOffCycle) {
            add(caution(cell.name, each));
        }
    }
    bool clear = true;
    for (const auto& name : bench.plan().devicesOf(cell)) {
        if (!bench.devices().contains(name) || !hasItsInterface(bench.device(name))) {
            continue;
        }
        Device& device = bench.device(name);
        const Surroundings found = Surroundings::read(device, cell);
        for (const Notice& each : cautionsFor(bench, cell, device, found)) {
            add(caution(name, each));
        }
        // Its first commands may clear the way, so only a trial can tell.
        if (std::ranges::none_of(cell.tuningOf(name).commands, &OwnCommand::first)) {
            for (const std::string& obstacle : obstaclesTo(bench.plan(), cell, device, found)) {
                add(failure(name, "tuning", "The tuning cannot be applied", obstacle));
                clear = false;
            }
        }
    }
    return clear;
}

} // namespace

Finding failure(const std::string& subject, const char* check, const std::string& title,
                const std::string& message) {
    const std::size_t end = message.find(". ");
    return {Level::failure,
            subject,
            check,
            title,
            message.substr(0, end == std::string::npos ? end : end + 1),
            end == std::string::npos ? "Fix that, and check again." : message.substr(end + 2)};
}

std::vector<Cell> trialsOf(Bench& bench, bool ready, std::vector<Finding>& findings) {
    const std::vector<Cell>& cells = bench.plan().cells;
    std::map<std::string, bool> possible;
    std::set<std::string> loads;
    std::vector<Cell> trials;
    const auto loadOf = [](const Cell& cell) {
        return cell.coordinates.contains("load") ? cell.coordinates.at("load") : "";
    };
    for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
        if (const auto next = cell + 1; next != cells.end() &&
                                        next->configuration == cell->configuration &&
                                        loadOf(*next) == loadOf(*cell)) {
            continue;
        }
        const bool first = !possible.contains(cell->configuration);
        if (first) {
            possible[cell->configuration] = !ready || canTry(bench, *cell, findings);
        }
        if (!possible[cell->configuration] || (!loads.insert(loadOf(*cell)).second && !first)) {
            continue;
        }
        if (!isClear(bench, *cell, findings) || !ready) {
            continue;
        }
        for (StreamPlan& stream : trials.emplace_back(*cell).streams) {
            stream.count = std::clamp(static_cast<std::int64_t>(longestTrialNs / stream.periodNs),
                                      fewestTrialFrames, trialFrames);
            stream.warmUpCycles = 0;
        }
        if (std::optional<ObservePlan>& observe = trials.back().observe) {
            // A check must not set a machine in motion.
            observe->program.clear();
            observe->duration = static_cast<Nanos>(longestTrialNs);
            observe->isTrial = true;
        }
        addNicTimestamps(bench, trials.back());
    }
    return trials;
}

void tryCell(Bench& bench, const Cell& cell, const Listener& listener, const Progress& progress,
             std::vector<Finding>& findings) {
    Unkept nowhere;
    Outcome outcome;
    runCell(bench, cell, {}, nowhere, {.onStep = listener.onStep}, progress, outcome);
    progress.throwIfCancelled();
    // That is told below, as a finding on launch time.
    if (!outcome.runs.empty() && outcome.runs[0].state == RunState::failed &&
        outcome.runs[0].notices.at(0).code == launchTimeIgnored &&
        offloadedDeltaIn(outcome.runs[0], cell.streams[0])) {
        std::erase(outcome.problems, cell.name + ": " + outcome.runs[0].notices[0].text);
    }
    for (const std::string& problem : outcome.problems) {
        findings.push_back(failure(cell.name, "trial", "A short trial failed",
                                   problem.starts_with(cell.name + ": ")
                                       ? problem.substr(cell.name.size() + 2)
                                       : problem));
    }
    if (!outcome.problems.empty()) {
        return;
    }
    const Run& run = outcome.runs.at(0);
    const auto readBack = std::ranges::count_if(
        run.settings, [](const Setting& each) { return each.after.has_value(); });
    findings.push_back(
        {Level::ok, cell.name, "trial", "Its settings take effect, and are undone",
         fmt::format("{} read back before and after {}", formatCount(readBack, "setting"),
                     formatCount(*run.frames, cell.observe ? "frame" : "cycle"))});
    if (cell.observe) {
        findings.push_back(
            run.measurements.empty()
                ? Finding{Level::warning, cell.name, "trial", "No cycle was seen",
                          "a check does not start the program",
                          "If it is running already, check the interface and the filter."}
                : Finding{Level::ok, cell.name, "trial", "Its cycle is seen",
                          run.measurements[0].name});
    }
    for (const Setting& each : run.settings) {
        if (const auto achieved = run.settings.value(each.name(), "achieved")) {
            findings.push_back({Level::ok, cell.name, "load", "Its load runs",
                                fmt::format("{}; achieved: {}", each.inForce(), *achieved)});
        }
    }
    const std::vector<FrameAccount> accounts = frameAccounts(run);
    for (std::size_t index = 0; index < cell.streams.size(); ++index) {
        const StreamPlan& stream = cell.streams[index];
        const std::string subject =
            stream.name.empty() ? cell.name : cell.name + ", " + stream.name;
        if (cell.kind.awaitsReplies) {
            judgeRoundTrip(subject, run.measurements.at(index), findings);
        } else if (index < accounts.size()) {
            judgeStream(subject, stream, accounts[index], offloadedDeltaIn(run, stream),
                        bench.plan().capture && bench.plan().capture->tapFile, findings);
        }
    }
}

void tryLoopback(Device& device, std::vector<Finding>& findings) {
    const StreamPlan plan{.margin =
                              device.isRoot() ? std::optional<Nanos>(4'000'000) : std::nullopt,
                          .timestamps = "software"};
    const Words send =
        device.probe(wordsOf("send --udp 127.0.0.1:9 --period 10ms --count 50 --stages -o -"));
    constexpr const char* withEtf =
        R"(ip link set lo up && tc qdisc add dev lo root etf clockid CLOCK_TAI delta 2000000 && exec "$@" --txtime --margin 4ms)";
    CommandResult result = plan.margin
                               ? device.attempt(Words{"unshare", "-n"} + script(withEtf, send))
                               : CommandResult{.status = 1};
    const bool launchTime = result.status == 0;
    if (!launchTime) {
        findings.push_back(
            {Level::warning, device.name(), "launch_time",
             plan.margin ? "Launch time does not work" : "Launch time was not tried",
             plan.margin ? squeezed(result.err)
                         : "this user is not root, and has no passwordless sudo",
             plan.margin ? "It needs tc and unshare, and a kernel with etf: try `modprobe sch_etf`."
                         : "Check as root: launch times and tuning need it too."});
        result.out = device.run(send);
    }
    Recording recording;
    recording.feed({reinterpret_cast<const std::uint8_t*>(result.out.data()), result.out.size()});
    RunData data{.tracks = {recording.tracks.begin(), recording.tracks.end()}};
    judgeEnding(recording, "The probe", data.run);
    judgeLaunchTimes(recording, {}, data.run);
    if (data.run.state != RunState::complete) {
        device.fail(data.run.notices.front().text);
    }
    measureProbeStreams(data);
    judgeStream(device.name() + ", on loopback",
                launchTime ? plan : StreamPlan{.timestamps = "software"},
                frameAccounts(data.run).at(0), std::nullopt, true, findings);
}

} // namespace takt::lab

#include "core/lab/run/review.h"

#include "core/import/recording_import.h"
#include "core/lab/run/holding.h"
#include "core/lab/run/probe_arguments.h"
#include "core/measure/streams/frame_account.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace takt::lab {
namespace {

std::string ofStream(const std::string& name, const std::string& words) {
    return name.empty() ? words : name + ": " + words;
}

void reviewOffload(const Holding& holding, const std::string& prefix, Run& run) {
    using Kind = Holding::Kind;
    const auto tell = [&](const char* what, const char* fix) {
        return fmt::format("{}{}: {}. {}", prefix, what, holding.evidence, fix);
    };
    if (holding.kind == Kind::early) {
        worsen(run, RunState::failed, launchTimeIgnored,
               tell("The NIC did not hold the frames until their launch time",
                    "Its driver accepts offload, but does not do it on this queue."));
    } else if (holding.kind == Kind::unknown) {
        run.notices.push_back(
            note("offload_unproved",
                 prefix + "Nothing checked that the NIC held the frames until their launch time. "
                          R"(That takes stamps = "hardware".)"));
    } else if (holding.kind == Kind::someEarly) {
        run.notices.push_back(
            doubt("launched_early", tell("The NIC did not hold every frame",
                                         "Check that nothing stepped its clock.")));
    } else if (holding.kind == Kind::late || holding.kind == Kind::someLate) {
        run.notices.push_back(
            doubt("launched_late", tell("Frames left late, though etf dropped none of them",
                                        "Raise etf's delta, so that the NIC has them in time.")));
    }
}

void reviewStream(const ProbeStream& stream, const FrameAccount& account, Run& run) {
    const auto setting = [&](const char* key) {
        return run.settings.value(stream.name, key).value_or("");
    };
    const auto of = [&](const std::string& words) { return ofStream(stream.name, words); };
    const Fates& fates = account.fates;
    if (account.timestampSource != timestamp_sources::sender && fates.onWire == 0 &&
        fates.notSeen > 0) {
        worsen(run, RunState::failed, "no_frames",
               of(fates.neverLeft > 0 ? "No frame left the sender. Check that the address answers "
                                        "(`ip neigh`), and `tc -s qdisc`."
                                      : "No frame was seen. Check the address, the cable, and "
                                        "which interface is captured."));
    }
    const bool driverTimestamps =
        setting("stamps") != "none" &&
        run.settings.value(stream.device, "tx_stamps").value_or("").starts_with("software");
    if (driverTimestamps && account.timestampSource == timestamp_sources::sender &&
        fates.dropped() == 0 && run.state == RunState::complete &&
        std::ranges::count(account.stages, Stage::qdisc, &FrameAccount::Part::stage) == 0) {
        worsen(run, RunState::failed, "no_frames",
               of("No frame left the sender: its driver timestamped none. Check that the address "
                  "answers (`ip neigh`), and `tc -s qdisc`."));
    }
    const auto delta = static_cast<double>(leadingNumber(setting("delta_ns")).value_or(0));
    const Statistics launch = account.launchError.value_or(Statistics{});
    if (setting("etf_offload") == "off" && fates.dropped() < fates.attempted()) {
        run.notices.push_back(
            note("etf_sends_early", of(fmt::format("Without offload, etf sends each frame about "
                                                   "its delta ({}) before its launch time{}.",
                                                   formatDuration(delta),
                                                   launch.p50 ? "; the median launch error was " +
                                                                    formatDuration(*launch.p50)
                                                              : ""))));
    } else if (setting("etf_offload") == "on" && fates.dropped() < fates.attempted()) {
        reviewOffload(Holding::of(account, delta), of(""), run);
    }
}

/// Of the stream's frames, those that are due while their gate is closed. Unless the period is a
/// multiple of the gate's cycle, each is due at another place in it.
double shareAtClosedGate(const Gate& gate, const StreamPlan& plan) {
    constexpr int frames = 10'000;
    const GateWindows windows(gate.cycle, gate.windows);
    int closed = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const Nanos due = plan.offset + std::llround(frame * plan.periodNs);
        const Nanos margin = windows.fit(phaseIn(gate.cycle, due), 1).margin;
        closed += margin != missing && margin < 0 ? 1 : 0;
    }
    return static_cast<double>(closed) / frames;
}

void reviewSetUpOf(const Cell& cell, const StreamPlan& plan, Run& run) {
    const auto of = [&](const std::string& words) { return ofStream(plan.name, words); };
    if (plan.vlan && !plan.pcp && plan.priority != 0 &&
        run.settings.value(plan.name, "pcp") == "0") {
        run.notices.push_back(note(
            "no_pcp",
            of(fmt::format(
                "Frames of priority {} left with PCP 0, so a switch took them for best effort. {}",
                plan.priority,
                plan.ethernet ? "Give the stream a pcp."
                              : "Add the priority to the VLAN's egress map."))));
    }
    const std::optional<Gate> gate = gateOf(cell, plan);
    if (const double share = gate ? shareAtClosedGate(*gate, plan) : 0; share == 1) {
        run.notices.push_back(
            note("gate_closed",
                 of(fmt::format(
                     "Its gate is closed at its offset of {}, so its frames wait for it to open.",
                     formatDuration(static_cast<double>(plan.offset))))));
    } else if (share > 0) {
        run.notices.push_back(note(
            periodOffCycle,
            of(fmt::format("Its period of {} is not a multiple of taprio's cycle of {}, so about "
                           "{:.3g} % of its frames wait for their gate to open. Change the period "
                           "or the schedule.",
                           formatDuration(plan.periodNs),
                           formatDuration(static_cast<double>(gate->cycle)), 100 * share))));
    }
}

} // namespace

void reviewSetUp(const Cell& cell, Run& run) {
    for (const StreamPlan& stream : cell.streams) {
        if (cell.kind.isOneWay()) {
            reviewSetUpOf(cell, stream, run);
        }
    }
}

void analyse(RunData& data, const Progress& progress) {
    RunData done{data.run, data.tracks};
    measureProbeStreams(done, progress);
    for (const FrameAccount& account : frameAccounts(done.run)) {
        reviewStream(probeStream(done.tracks, account.stream).stream, account, done.run);
    }
    done.run.provenance.unanalysed = false;
    data.run = std::move(done.run);
}

} // namespace takt::lab

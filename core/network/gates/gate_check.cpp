#include "core/network/gates/gate_check.h"

#include "core/measure/streams/planned_gate.h"
#include "core/measure/streams/warm_up.h"
#include "core/measure/verdict/gate_limits.h"
#include "core/model/constants.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/gates/gate_tally.h"
#include "core/network/gates/phase_fit.h"
#include "core/network/gates/proposal.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace takt {
namespace {

/// What a fitted line cannot follow of a free crystal's wander, as a share of the time that passes.
constexpr double wanderOfCrystal = 1e-8;
constexpr Nanos taiAheadOfUtc = usualTaiOffset * nanosPerSecond;

void nameTracks(GateCheck& check, const Tracks& tracks) {
    for (const auto& track : tracks) {
        check.names.push_back(track->info().name);
    }
}

GateCheck checkPlannedGates(const Run& run, const Tracks& recorded, const Progress& progress) {
    const Tracks tracks = withoutWarmUp(recorded);
    GateCheck check{.clock = GateClock::sender};
    std::vector<std::pair<StreamTracks, PlannedGate>> gated;
    for (const StreamTracks& own : probeStreams(tracks)) {
        std::optional<PlannedGate> gate = plannedGateOf(
            tracks, own,
            own.observations.empty() ? std::nullopt : std::optional(own.observations[0]));
        if (gate && !gated.empty() && own.stream.device != gated[0].first.stream.device) {
            check.notices.push_back(
                note("other_sender", fmt::format("{} is not shown, as it leaves by another device. "
                                                 "Its violations are among its fates.",
                                                 own.stream.name)));
        } else if (gate) {
            gated.emplace_back(own, std::move(*gate));
        }
    }
    if (gated.empty()) {
        throw InputError(fmt::format(
            "'{}' is not a capture with its frames' lengths, or a plan's run under taprio with "
            "timestamps on the schedule's clock. Give a capture of the port.",
            run.name));
    }
    std::ranges::stable_sort(gated, {}, [](const auto& each) { return each.second.trafficClass; });
    check.start = std::numeric_limits<Nanos>::max();
    std::vector<std::size_t> places;
    for (const auto& [own, gate] : gated) {
        const Gate& planned = *own.stream.gate;
        if (check.classes.empty() ||
            check.classes.back().gate.windows() != gate.rule.classes[0].windows() ||
            check.classes.back().number != gate.trafficClass) {
            check.classes.push_back({gate.trafficClass, {}, gate.rule.classes[0]});
        }
        places.push_back(check.classes.size() - 1);
        check.names.push_back(own.stream.name.empty() ? run.name : own.stream.name);
        std::tie(check.base, check.cycle, check.linkRate) =
            std::tie(planned.base, planned.cycle, planned.linkRate);
        check.uncertainty = std::max(check.uncertainty, gate.stream.uncertainty);
        check.start =
            std::min(check.start,
                     gate.stream.track
                         ->packed(0, gate.stream.track->info().columnIndex(gate.stream.timeColumn))
                         .extent.min);
    }
    check.notices.push_back(
        note("plans_streams_only",
             fmt::format("Only the plan's own streams are judged, by the timestamps of {}. For "
                         "every frame on the link, and for cbs's credit, check a tap's capture "
                         "against this run's plan.",
                         gated[0].second.witness)));
    GateTally tally(check);
    for (std::size_t index = 0; index < gated.size(); ++index) {
        const PlannedGate& gate = gated[index].second;
        std::vector<GatedFrame> timed;
        judgeFrames(gate.rule, gate.stream, progress.step(index, gated.size()),
                    [&](std::span<const GatedFrame> frames) {
                        timed.clear();
                        std::ranges::copy_if(
                            frames, std::back_inserter(timed),
                            [](const GatedFrame& each) { return each.time != missing; });
                        tally.add(timed, index, places[index]);
                    });
    }
    tally.finish(progress);
    return check;
}

class CaptureCheck {
public:
    CaptureCheck(const Run& run, const Tracks& tracks, const Network& network,
                 const GateOptions& options)
        : run_(run), tracks_(tracks), network_(network), options_(options),
          port_(run, tracks, network, options, check_) {
        check_.start = network.start;
        check_.linkRate = options.linkRate ? options.linkRate : port_.linkRate;
        nameTracks(check_, tracks);
        port_.setClock(std::make_shared<ClockMap>(), 0, 0);
    }

    GateCheck propose(const Progress& progress) {
        GateRule open{.classes = {16, windowsOf({}, 1, 0)}, .nsPerByte = nsPerByte()};
        std::iota(open.classOfPriority.begin(), open.classOfPriority.end(), 0);
        std::optional<Proposal> proposal = proposeGates(open, port_, progress.part(0, 0.3));
        check_.proposed = true;
        if (!proposal) {
            return std::move(check_);
        }
        rule_ = std::move(proposal->rule);
        check_.ppm = proposal->ppm;
        port_.setClock(std::make_shared<ClockMap>(std::move(proposal->clock)), 0,
                       port_.resolution + wander());
        describeClasses();
        judge(progress.part(0.3, 1));
        std::erase_if(check_.classes,
                      [](const GateClass& each) { return each.counts.frames == 0; });
        if (proposal->frames < check_.counts.frames) {
            check_.notices.push_back(
                note("proposal_from_start", fmt::format("The windows are those of the first {}.",
                                                        formatCount(proposal->frames, "frame"))));
        }
        return std::move(check_);
    }

    GateCheck against(GateSchedule schedule, const Progress& progress) {
        takeSchedule(std::move(schedule));
        check_.clock = check_.hasGates ? chooseClock() : GateClock::capture;
        describeClasses();
        if (check_.clock == GateClock::fit) {
            judgeByFit(progress);
        } else {
            judge(progress);
        }
        explain();
        suspectTheSchedule();
        return std::move(check_);
    }

private:
    double nsPerByte() const { return check_.linkRate ? nsPerByteAt(*check_.linkRate) : 0; }
    Nanos wander() const {
        return std::llround(static_cast<double>(network_.length) * wanderOfCrystal);
    }

    void takeSchedule(GateSchedule schedule) {
        check_.hasGates = !schedule.entries.empty();
        for (GateSchedule::Shaper& shaper : schedule.shapers) {
            if (!check_.linkRate && shaper.sendSlopeKbit < 0) {
                check_.linkRate = 1000 * (shaper.idleSlopeKbit - shaper.sendSlopeKbit);
            }
            if (const std::int64_t own = 1000 * (shaper.idleSlopeKbit - shaper.sendSlopeKbit);
                check_.linkRate && own != check_.linkRate) {
                check_.notices.push_back(note(
                    "shaper_rate_differs",
                    fmt::format("cbs's slopes are those of a link of {}, and not of this one's {}.",
                                formatBitRate(static_cast<double>(own)),
                                formatBitRate(static_cast<double>(*check_.linkRate)))));
            }
            if (!shaper.trafficClass) {
                giveMainStreamsClass(schedule, shaper);
            }
        }
        if (!check_.linkRate && check_.hasGates) {
            throw UnknownLinkRate("The capture does not say how fast its link was, and a frame's "
                                  "time on the wire depends on that.");
        }
        rule_ = {
            schedule.base.value_or(0), schedule.cycle, {}, schedule.classOfPriority, nsPerByte()};
        for (int each = 0; each < schedule.classes; ++each) {
            rule_.classes.push_back(windowsOf(schedule.entries, schedule.cycle, each));
        }
        std::ranges::copy(schedule.notices, std::back_inserter(check_.notices));
        schedule_ = std::move(schedule);
    }

    void giveMainStreamsClass(GateSchedule& schedule, GateSchedule::Shaper& shaper) {
        const GatedStream& main = port_.members.front().stream;
        const std::optional<CapturedFrame> first = firstFrameFrom(*main.track, missing);
        const auto priority = static_cast<std::size_t>(
            main.priority.value_or(first ? first->priority.value_or(0) & 15 : 0));
        if (schedule.classes == 1) {
            schedule.classes = 2;
            schedule.classOfPriority.fill(1);
            schedule.classOfPriority.at(priority) = 0;
        }
        shaper.trafficClass = schedule.classOfPriority.at(priority);
        check_.notices.push_back(note(
            "shaper_class_assumed",
            fmt::format("Nothing tells the shaper's class, so it is taken to be that of the "
                        "main stream, of priority {}. Give cbs with its parent, and the mqprio "
                        "or taprio too.",
                        priority)));
    }

    /// Our probe's frames tell whether the capture is on UTC.
    Nanos leadOfSchedule() const {
        const TrackReader& track = *port_.members.front().stream.track;
        const std::optional<std::size_t> column = track.info().findColumn(columns::intended);
        const Extent intended = column ? track.packed(0, *column).extent : Extent();
        const Extent times = track.packed(0, track.info().columnIndex(columns::time)).extent;
        const double seconds =
            intended.empty() || times.empty()
                ? 0
                : std::round(static_cast<double>(intended.min - times.min) / 1e9);
        return std::abs(seconds) == static_cast<double>(usualTaiOffset)
                   ? std::llround(seconds) * nanosPerSecond
                   : 0;
    }

    GateClock chooseClock() {
        if (!schedule_.base && options_.clock.value_or(GateClock::fit) != GateClock::fit) {
            throw InputError("The schedule's base-time is a shell's variable, so only its shape "
                             "can be checked. Put in its value, or let the clock be fitted.");
        }
        if (options_.clock == GateClock::capture) {
            const Nanos offset = options_.offset.value_or(leadOfSchedule());
            port_.setClock(std::make_shared<ClockMap>(offset), 0,
                           port_.resolution + rule_.timeOf(preambleBytes));
            if (!options_.offset && offset == 0 && taiAheadOfUtc % rule_.cycle != 0) {
                check_.notices.push_back(
                    note("timescale_assumed",
                         "The capture's clock is taken to be on the schedule's timescale. If it is "
                         "on UTC and that on TAI, give an offset of 37s."));
            }
            return GateClock::capture;
        }
        if (!options_.clock && !options_.offset && !keepsPtpsPhase()) {
            check_.notices.push_back(note("timescale_unknown",
                                          "The schedule's clockid is not TAI, so PTP does not tell "
                                          "its phase. If you know how far that clock is ahead of "
                                          "PTP's, such as -37s for UTC, give that as the offset."));
            return GateClock::fit;
        }
        if (options_.clock != GateClock::fit && schedule_.base &&
            port_.followPtp(tracks_, options_.domain, rule_, check_)) {
            for (GatedPort::Member& each : port_.members) {
                each.stream.shift += options_.offset.value_or(0);
            }
            return GateClock::ptp;
        }
        if (options_.clock == GateClock::ptp) {
            throw InputError("The capture has no Sync with its master's time, so it cannot be put "
                             "on network time. Capture PTP too, or choose another clock.");
        }
        const bool hasPtp =
            std::ranges::count(network_.streams, ptpProtocolName, &NetworkStream::protocol) > 0;
        if (!options_.clock && schedule_.base && (hasPtp || run_.settings.value("", "filter"))) {
            check_.notices.push_back(
                doubt("ptp_unusable",
                      hasPtp ? "The capture has PTP, but no master's time that can be read. "
                               "Capture Sync and Follow_Up whole, or choose the fitted clock."
                             : "A filter may have left out the capture's PTP. Choose streams "
                               "instead of filtering, or choose the fitted clock."));
        }
        return GateClock::fit;
    }

    bool keepsPtpsPhase() const {
        return schedule_.timescale == GateSchedule::Timescale::tai ||
               (schedule_.timescale == GateSchedule::Timescale::utc &&
                taiAheadOfUtc % rule_.cycle == 0);
    }

    /// What is likelier than so many faults of the port.
    void suspectTheSchedule() {
        const bool hasPriorities =
            std::ranges::any_of(port_.members, [](const GatedPort::Member& each) {
                return each.stream.priority ||
                       each.stream.track->info().findColumn(columns::priority);
            });
        if (!hasPriorities && check_.classes.size() > 1 && check_.counts.violations > 0) {
            check_.notices.push_back(
                note("no_priorities", "No frame has a VLAN tag, so all are taken for priority 0. "
                                      "Give the streams' priorities, or their plan."));
        }
        for (const GateClass& each : check_.classes) {
            if (each.counts.frames > 0 && each.gate.windows().empty()) {
                check_.notices.push_back(note(
                    "gate_never_opens", fmt::format("Class {} has frames, and its gate never "
                                                    "opens. Check the schedule's map and masks.",
                                                    each.number)));
            }
        }
        if (const Nanos start = check_.mainClock->converted(network_.start + network_.length / 2);
            check_.clock != GateClock::fit && check_.hasGates && start != missing &&
            start < rule_.base) {
            check_.notices.push_back(doubt("base_time_ahead",
                                           "The schedule's base-time lies after the capture, so it "
                                           "was not in force yet, or the clock is another one."));
        }
    }

    void describeClasses() {
        for (const GateWindows& gate : rule_.classes) {
            GateClass& own = check_.classes.emplace_back(
                GateClass{static_cast<int>(check_.classes.size()), {}, gate});
            for (int priority = 0; priority < std::ssize(rule_.classOfPriority); ++priority) {
                const bool used =
                    priority < 8 || std::ranges::count(options_.priorities, priority,
                                                       &GateOptions::Priority::priority) > 0;
                if (used &&
                    rule_.classOfPriority.at(static_cast<std::size_t>(priority)) == own.number) {
                    own.priorities.push_back(priority);
                }
            }
        }
    }

    /// Empty unless it sends one frame in every so many cycles.
    std::optional<Nanos> periodOf(const GatedPort::Member& member) const {
        const CycleSummary* cycles = member.summary != nullptr ? &*member.summary->cycles : nullptr;
        if (cycles == nullptr || !cycles->periodic || cycles->framesPerCycle != 1 ||
            !member.summary->lost) {
            return std::nullopt;
        }
        const double count = cycles->fittedPeriodNs.value_or(0) / static_cast<double>(rule_.cycle);
        return count > 0.5 && std::abs(count / std::round(count) - 1) < 500e-6
                   ? std::optional(std::llround(count) * rule_.cycle)
                   : std::nullopt;
    }

    void judge(const Progress& progress) {
        std::tie(check_.base, check_.cycle) = std::tie(rule_.base, rule_.cycle);
        const GatedStream& main = port_.members.front().stream;
        std::tie(check_.mainClock, check_.mainShift, check_.uncertainty) =
            std::tie(main.clock, main.shift, main.uncertainty);
        GateTally tally(check_);
        for (const GateSchedule::Shaper& shaper : schedule_.shapers) {
            tally.addShaper(shaper, port_.resolution);
        }
        for (std::size_t index = 0; index < port_.members.size(); ++index) {
            GatedPort::Member& member = port_.members[index];
            // The few frames with which a run asks for its neighbour wait for ARP, and have no
            // window.
            member.stream.byIntendedTime =
                check_.clock != GateClock::fit &&
                (member.summary != nullptr || member.stream.track->rowCount() >= 100);
            member.stream.period = check_.proposed ? std::nullopt : periodOf(member);
            judgeFrames(
                rule_, member.stream, progress.step(index, port_.members.size()),
                [&](std::span<const GatedFrame> frames) { tally.add(frames, member.track); });
        }
        tally.finish(progress);
    }

    void judgeByFit(const Progress& progress) {
        rule_.base = 0;
        PhaseFit fit(rule_, port_, network_.start, progress);
        const auto judgeAt = [&](ClockMap clock, double ppm, const Progress& part) {
            port_.setClock(std::make_shared<ClockMap>(std::move(clock)), 0,
                           port_.resolution + wander());
            check_.ppm = ppm;
            judge(part);
        };
        ClockMap first = fit.clock();
        const double firstPpm = fit.ppm();
        judgeAt(fit.clock(), firstPpm, progress);
        const auto badness = [&] {
            return std::pair(check_.counts.violations, check_.counts.uncertain);
        };
        if (const auto before = badness(); before.first > 0 && fit.improveBy(check_.worst)) {
            judgeAt(fit.clock(), fit.ppm(), progress.part(1, 1));
            if (badness() > before) {
                judgeAt(std::move(first), firstPpm, progress.part(1, 1));
            }
        }
    }

    void explain() {
        Notices& notices = check_.notices;
        if (check_.clock == GateClock::fit) {
            notices.push_back(note("shape_only",
                                   "Only the shape was checked: the phase is fitted, so traffic "
                                   "that is all too early or too late would pass."));
        }
        if (const auto blind = std::ranges::find_if(port_.members,
                                                    [](const GatedPort::Member& each) {
                                                        return each.summary != nullptr &&
                                                               !showsMissedWindows(each.stream);
                                                    });
            blind != port_.members.end() && check_.hasGates && !check_.proposed) {
            notices.push_back(note(
                notice_codes::windowsUnknown,
                fmt::format(
                    "Missed windows cannot be counted for {}. That takes the probe's frames and "
                    "the network's time, or a counter and a steady period of whole cycles.",
                    blind->stream.track->info().name)));
        }
        if (hasComputerTimestamps(run_) && timestampSourceOf(run_) != timestamp_sources::nic) {
            notices.push_back(
                doubt("software_timestamps",
                      "The capture has software timestamps, which show its host and not the wire. "
                      "Capture with a tap, or with a NIC's timestamps."));
        }
        for (const GateClass& each : check_.classes) {
            const auto shaper = std::ranges::find(schedule_.shapers, each.number,
                                                  &GateSchedule::Shaper::trafficClass);
            if (shaper != schedule_.shapers.end() && !shaper->offloaded &&
                each.leastCreditMargin < 0) {
                notices.push_back(
                    note("software_cbs",
                         fmt::format("cbs in software counts no preamble, FCS or gap, so class {} "
                                     "takes more of the wire than its idleslope.",
                                     each.number)));
            }
        }
        std::ranges::copy_if(run_.notices, std::back_inserter(notices), &Notice::isDoubt);
    }

    const Run& run_;
    const Tracks& tracks_;
    const Network& network_;
    const GateOptions& options_;
    GateCheck check_;
    GatedPort port_;
    GateSchedule schedule_;
    GateRule rule_;
};

} // namespace

std::optional<std::int64_t> GateCheck::missedWindowsIn(const GateCounts& part) const {
    const bool blind = std::ranges::count(notices, notice_codes::windowsUnknown, &Notice::code) > 0;
    return blind && part.missedWindows == 0 ? std::nullopt : std::optional(part.missedWindows);
}

Verdict::Result GateCheck::result() const {
    if (!proposed && (counts.violations > 0 || counts.missedWindows > 0)) {
        return Verdict::Result::fail;
    }
    return !proposed && std::ranges::any_of(notices, &Notice::isDoubt)
               ? Verdict::Result::inconclusive
               : Verdict::Result::pass;
}

std::string_view outcomeKey(GateOutcome outcome) {
    switch (outcome) {
    case GateOutcome::early:
        return "early";
    case GateOutcome::overran:
        return "overran";
    case GateOutcome::closed:
        return "closed";
    case GateOutcome::credit:
        return "credit";
    case GateOutcome::missedWindow:
        return "missed_window";
    case GateOutcome::inside:
        return "inside";
    case GateOutcome::nearEdge:
    case GateOutcome::unplaced:
        break;
    }
    return "uncertain";
}

GateCheck checkGates(const Run& run, const Tracks& tracks, const GateOptions& options,
                     const Progress& progress) {
    const std::optional<Network> network = streamsOfCapture(run, tracks, progress);
    const bool ofCapture = network && network->hasLengths;
    if (!ofCapture && options.schedule) {
        throw InputError(
            fmt::format("'{}' is not a capture with its frames' lengths, so it takes no schedule. "
                        "Import a capture of the port. A plan's run is checked against its own.",
                        run.name));
    }
    GateCheck check =
        !ofCapture ? checkPlannedGates(run, tracks, progress)
        : options.schedule
            ? CaptureCheck(run, tracks, *network, options).against(*options.schedule, progress)
            : CaptureCheck(run, tracks, *network, options).propose(progress);
    if (check.framesWithoutTime > 0 && !check.proposed) {
        check.notices.push_back(doubt(
            "no_network_time",
            fmt::format("{} cannot be judged, as network time is not known there: far from any "
                        "Sync, or across a step or a change of master. See the capture's events.",
                        formatCount(check.framesWithoutTime, "frame"))));
    }
    if (const std::optional<Notice> notice =
            uncertaintyNotice({.uncertain = check.counts.uncertain - check.framesWithoutTime});
        notice && !check.proposed) {
        check.notices.push_back(*notice);
    }
    return check;
}

} // namespace takt

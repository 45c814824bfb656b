#include "core/lab/run/observation.h"

#include "core/analysis/cycles/moves.h"
#include "core/import/recording_import.h"
#include "core/lab/run/observed_streams.h"
#include "core/lab/run/tracing.h"
#include "core/model/private_text.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <wire/record.h>

#include <cmath>
#include <ranges>

namespace takt::lab {
namespace {

/// The probe's own limit.
constexpr std::size_t mostWatchedStreams = 8;
constexpr std::chrono::milliseconds firstSearches(200);
constexpr std::chrono::seconds laterSearches(1);
constexpr std::chrono::seconds patienceForCycle(5);

/// With a period that was given, replies may be too unsteady to count as periodic.
bool keepsPeriodOnAverage(const Summary& summary) {
    const std::optional<double> mean = summary.statistics.mean;
    return summary.frames >= Regularity::fewestFrames && mean &&
           std::abs(*mean) < summary.periodNs.value() / 10;
}

Words observerArguments(const Cell& cell, const DevicePlan& device, std::size_t kept) {
    const ObservePlan& plan = cell.observe.value();
    // A tag that is still in the frame shifts every header after it.
    const std::string filter =
        plan.filter ? fmt::format("({0}) or (vlan and ({0}))", *plan.filter) : allButSsh;
    Words words{cell.kind.probeCommand, "--await-start",          "-o",    "-",
                "--interface",          device.interface.value(), "--bpf", Filter(filter).code(),
                "--trace-count",        std::to_string(kept)};
    if (plan.duration) {
        words = words + Words{"--duration", fmt::format("{}ns", *plan.duration)};
    }
    return cell.trace ? words + Words{"--trace", traceFolder(cell, 0)} : words;
}

} // namespace

Observation::Observation(Bench& bench, const Cell& cell, const Setup& setup, RunData& data,
                         const Listener& listener)
    : device_(bench.device(cell.observe.value().device)), plan_(cell.observe.value()),
      setup_(setup), data_(data), listener_(listener), spikes_(cell, data),
      records_(cell.trace ? traceLayoutOf(device_) : nullptr, device_.plan().interface.value()),
      frames_({}, &data.tracks),
      probe_(device_, device_.probe(observerArguments(cell, device_.plan(), spikes_.most()))) {
    probe_.recording.onOtherRecord = std::bind_front(&Observation::take, this);
    frames_.onFrame = std::bind_front(&Observation::count, this);
    data.run.provenance.observing = {plan_.device, plan_.periodNs};
    data.run.provenance.timestampSource = timestamp_sources::host;
    Settings& settings = data.run.settings;
    settings.set("", "observed", plan_.device);
    if (plan_.filter) {
        settings.set("", "filter", *plan_.filter);
    }
    if (!plan_.program.empty()) {
        settings.set("", "program",
                     fmt::format("{} ({})", singleLine(plan_.program[0]),
                                 commandRecord(shellText(plan_.programWords()))));
    }
    // The launcher reads them back, and starts nothing unless they hold.
    for (const auto& [key, value] :
         {std::pair("scheduler_priority", plan_.fifo), {"cpus", plan_.cpu}}) {
        if (value && !plan_.program.empty()) {
            settings("", key).asked = settings("", key).before = std::to_string(*value);
        }
    }
}

void Observation::startSending() {
    probe_.start();
    probe_.expectNewsEvery(nanosPerSecond);
    started_ = Clock::now();
    if (!plan_.program.empty()) {
        program_.emplace(device_, plan_, setup_);
    }
}

void Observation::stopSending() {
    if (!std::exchange(stopped_, true)) {
        probe_.stop();
    }
}

void Observation::poll() {
    probe_.poll();
    if (program_) {
        followProgram();
    }
    if (started_ && sending() && !stopped_ && Clock::now() >= nextSearch_) {
        findCycles();
        nextSearch_ = Clock::now() + (mainFlow_ ? laterSearches : firstSearches);
    }
}

/// It outlasts the probe, so that its stream does not seem to stop early.
void Observation::followProgram() {
    program_->poll();
    if ((program_->endedByItself() || !sending()) && !std::exchange(toldOfEnd_, true)) {
        if (program_->endedByItself() && !program_->lastWords().empty()) {
            listener_.step("The end of the program's error output: " +
                           singleLine(program_->lastWords()));
        }
        findCycles();
        stopSending();
        program_->stop();
    }
}

void Observation::take(std::uint32_t type, Bytes body) {
    if (type == TAKT_RECORD_FRAMES) {
        frames_.take(body);
    } else if (std::optional<Spike> spike = records_.take(type, body)) {
        keep(std::move(*spike));
    }
}

void Observation::count(const Frame& frame, std::uint64_t flow) {
    recent_.add(frame, flow);
    if (flows_.size() < StreamCollector::maxFlows || flows_.contains(flow)) {
        Flow& own = flows_.try_emplace(flow, Flow{.first = frame.time}).first->second;
        ++own.frames;
        own.last = frame.time;
    }
}

void Observation::keep(Spike spike) {
    const Spike::Observed& late = spike.observed.value();
    const Flow& flow = flows_[spike.stream];
    spike.device = plan_.device;
    spike.time = late.at - spike.late - flow.first;
    spike.frame = flow.frames - std::ranges::count_if(recent_.frames(), [&](const auto& each) {
                      return each.flow == spike.stream && each.frame.time > late.at;
                  });
    spikes_.add(std::move(spike));
}

std::string Observation::ordersFor(const Measurement& measurement) {
    // So many frames show whether a payload has a counter.
    constexpr std::int64_t enoughToTell = 256;
    const TrackReader& track = *measured_.tracks[measurement.recipe.value().track];
    const StreamInfo& stream = track.info().stream.value();
    const std::uint64_t flow = recent_.firstOf(track).flow;
    std::string orders;
    if (stream.protocol.empty() && track.rowCount() >= enoughToTell &&
        track.rowCount() == std::ranges::count(recent_.frames(), flow, &RecentFrames::Kept::flow) &&
        !std::exchange(flows_[flow].isBare, true)) {
        orders = fmt::format("bare {:x}\n", flow);
    }
    const CycleSummary& cycles = measurement.summary.cycles.value();
    const Nanos period = std::llround(measurement.summary.periodNs.value());
    const Nanos trigger = plan_.trigger.value_or(period / 2);
    const bool isMain = &measurement == measured_.run.measurements.data();
    if (isMain) {
        mainFlow_ = flow;
        data_.run.spikes.value().trigger = trigger;
        if (std::optional<Nanos>& traced = data_.run.provenance.traceThreshold) {
            traced = trigger;
        }
    } else if (!(cycles.periodic || keepsPeriodOnAverage(measurement.summary)) ||
               measurement.role != Role::cyclic) {
        return orders;
    }
    records_.watched[flow] = {measurement.name, period, stream.outbound == true};
    const Nanos silence = cycles.framesPerCycle > 1
                              ? std::max(period - cycles.longestBurst.value_or(0), period / 4)
                              : 0;
    return orders + fmt::format("watch {:x} {} {} {}\n", flow, period, silence, trigger);
}

void Observation::findCycles() {
    measured_ = recent_.measure({.periodNs = plan_.periodNs});
    putOwnStreamFirst(measured_);
    std::string orders;
    for (const Measurement& each :
         measured_.run.measurements | std::views::take(mostWatchedStreams)) {
        if (each.hasCycles() && !each.isDerived() && each.summary.periodNs) {
            orders += ordersFor(each);
        }
    }
    if (!orders.empty()) {
        probe_.order(orders);
    }
    if (!mainFlow_ && Clock::now() - started_.value() > patienceForCycle &&
        !std::exchange(toldOfNoCycle_, true)) {
        listener_.step(whyNoCycle());
    }
}

std::string Observation::whyNoCycle() const {
    const std::string where =
        fmt::format("{} of {}", device_.plan().interface.value_or(""), plan_.device);
    if (frames_.count() > 0) {
        return fmt::format("None of the {} on {} keeps a cycle. Give its period, or a filter that "
                           "leaves only its frames.",
                           formatCount(frames_.count(), "frame"), where);
    }
    return fmt::format("No frame on {} {}. Check the interface, and that the program runs. Frames "
                       "that bypass the kernel's network stack, as with DPDK, AF_XDP or a native "
                       "EtherCAT driver, need a tap.",
                       where,
                       plan_.filter
                           ? fmt::format("has passed the filter '{}'", singleLine(*plan_.filter))
                           : "has been seen");
}

double Observation::shareSent() const {
    const std::chrono::duration<double, std::nano> ran = Clock::now() - started_.value();
    return plan_.duration ? std::min(ran.count() / static_cast<double>(*plan_.duration), 1.0) : 0;
}

void Observation::countPassedOver(SpikeCensus& census) const {
    census.passedOver = std::max<std::int64_t>(frames_.lateCycles() - census.total(), 0);
}

void Observation::tell(Live& live) {
    live.streams = {{.name = "All frames", .seen = frames_.count()}};
    showRecent(measured_, data_.run, live);
    countPassedOver(live.recent.spikes.value());
}

void Observation::conclude() {
    // A program takes a moment to end after its last cycle. A longer silence is a doubt.
    constexpr Nanos longestGoodbye = 2 * nanosPerSecond;
    Run& run = data_.run;
    concludeObserving(frames_, run);
    countPassedOver(run.spikes.value());
    if (program_) {
        program_->conclude(run);
    }
    if (program_ && program_->endedByItself()) {
        if (probe_.recording.end) {
            (*probe_.recording.end)["reason"] = "complete";
        }
        if (mainFlow_ && frames_.now() - flows_[*mainFlow_].last < longestGoodbye) {
            frames_.reader.endAt(flows_[*mainFlow_].last);
            frames_.reader.updateDrafts();
        }
    }
    judgeEnding(probe_.recording, "The probe", run);
}

bool Observation::analyse(const Progress& progress) {
    replaceDrafts(data_, frames_.reader.finish(progress.part(0, 0.4)), {}, progress.part(0.4, 1));
    if (data_.run.measurements.empty() && !plan_.isTrial) {
        data_.run.state < RunState::failed
            ? worsen(data_.run, RunState::failed, "no_frames", whyNoCycle())
            : data_.run.notices.push_back(note("no_frames", whyNoCycle()));
    }
    return true;
}

} // namespace takt::lab

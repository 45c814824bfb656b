// The key of each member of the model in JSON. Only json.cpp and json_reading.cpp, which write and
// read by these, include it.
#pragma once

#include "core/model/run.h"
#include "core/model/words.h"

#include <array>
#include <concepts>

namespace takt::json_fields {

template <typename Type, typename Wanted>
concept Is = std::same_as<std::remove_const_t<Type>, Wanted>;

template <typename Value>
concept Optional = Is<Value, std::optional<typename Value::value_type>>;

template <typename Value>
concept List = Is<Value, std::vector<typename Value::value_type>>;

template <typename Value>
concept Pair = Is<Value, std::pair<typename Value::first_type, typename Value::second_type>>;

inline Vocabulary<Notice::Effect> keysOf(Notice::Effect /*type*/) {
    return {{"note", Notice::Effect::note}, {"doubt", Notice::Effect::doubt}};
}

inline Vocabulary<PeriodSource> keysOf(PeriodSource /*type*/) {
    return {{"given", PeriodSource::given},
            {"declared", PeriodSource::declared},
            {"inferred", PeriodSource::inferred}};
}

inline Vocabulary<Provenance::Source> keysOf(Provenance::Source /*type*/) {
    using enum Provenance::Source;
    return {{"frames", frames}, {"recording", recording}, {"results", results}};
}

inline Vocabulary<Derived::Kind> keysOf(Derived::Kind /*type*/) {
    using enum Derived::Kind;
    return {{"samples", samples}, {"reports", reports}, {"network_time", networkTime}};
}

inline Vocabulary<Cause> keysOf(Cause /*type*/) {
    using enum Cause;
    return {{"unknown", unknown},     {"woke_late", wokeLate}, {"preempted", preempted},
            {"ran_long", ranLong},    {"faulted", faulted},    {"slept", slept},
            {"stalled", stalled},     {"queue", queue},        {"driver", driver},
            {"dropped", dropped},     {"wire", wire},          {"unanswered", unanswered},
            {"interrupt", interrupt}, {"softirq", softirq}};
}

inline Vocabulary<Holder> keysOf(Holder /*type*/) {
    using enum Holder;
    return {{"task", task}, {"irq", irq},     {"softirq", softirq},
            {"idle", idle}, {"probe", probe}, {"program", program}};
}

inline Vocabulary<Blame::Lack> keysOf(Blame::Lack /*type*/) {
    using enum Blame::Lack;
    return {{"tracing", tracing},
            {"history", history},
            {"usual_cycle", usualCycle},
            {"frame", frame},
            {"early_predecessor", earlyPredecessor},
            {"majority", majority}};
}

// One list of fields for each type serves both writing and reading.

void fields(Is<Notice> auto& notice, auto&& field) {
    field("code", notice.code);
    field("effect", notice.effect);
    field("text", notice.text);
}

void fields(Is<Unmeasured> auto& unmeasured, auto&& field) {
    field("streams", unmeasured.streams);
    field("frames", unmeasured.frames);
    field("busiest", unmeasured.busiest);
    field("doubts", unmeasured.doubts);
}

void fields(Is<EarlyStop> auto& stop, auto&& field) {
    field("time_ns", stop.at);
    field("before_end_ns", stop.beforeEnd);
}

void fields(Is<Statistics> auto& statistics, auto&& field) {
    field("count", statistics.count);
    field("min", statistics.min);
    field("mean", statistics.mean);
    field("max", statistics.max);
    field("range", statistics.range);
    field("stddev", statistics.stddev);
    field("p50", statistics.p50);
    field("p99", statistics.p99);
    field("p99.9", statistics.p999);
}

void fields(Is<Fates> auto& fates, auto&& field) {
    field("on_wire", fates.onWire);
    field("dropped_late", fates.droppedLate);
    field("dropped_expired", fates.droppedExpired);
    field("refused", fates.refused);
    field("not_seen", fates.notSeen);
    field("not_attempted", fates.notAttempted);
    field("unknown", fates.unknown);
    field("never_left", fates.neverLeft);
    field("no_neighbour", fates.noNeighbour);
    field("late_for_neighbour", fates.lateForNeighbour);
    field("capture_drops", fates.captureDrops);
    field("lost_on_wire", fates.lostOnWire);
    field("outside_gate", fates.outsideGate);
    field("near_gate_edge", fates.nearGateEdge);
    field("missed_windows", fates.missedWindows);
}

void fields(Is<GateCounts> auto& counts, auto&& field) {
    field("frames", counts.frames);
    field("violations", counts.violations);
    field("uncertain", counts.uncertain);
    field("missed_windows", counts.missedWindows);
}

void fields(Is<CheckedGates> auto& gates, auto&& field) {
    field("options", gates.options);
    field("counts", gates.counts);
    field("doubts", gates.doubts);
}

void fields(Is<Pattern> auto& pattern, auto&& field) {
    field("every_ns", pattern.everyNs);
    field("occurrences", pattern.occurrences);
    field("first_ns", pattern.first);
    field("last_ns", pattern.last);
    field("duration_ns", pattern.duration);
    field("size_ns", pattern.sizeNs);
}

void fields(Is<Limit> auto& limit, auto&& field) {
    field("text", limit.text);
    field("measurement", limit.measurement);
    field("baseline_run", limit.baselineRun);
    field("baseline", limit.baseline);
    field("from_plan", limit.fromPlan);
    field("baselines", limit.baselines);
}

void fields(Is<Spike::Slice> auto& slice, auto&& field) {
    field("from_ns", slice.from);
    field("to_ns", slice.to);
    field("kind", slice.kind);
    field("name", slice.name);
}

void fields(Is<Spike::Cpu> auto& cpu, auto&& field) {
    field("cpu", cpu.cpu);
    field("timeline", cpu.slices);
}

void fields(Is<Spike::KeptFrame> auto& frame, auto&& field) {
    field("time_ns", frame.time);
    field("length", frame.length);
    field("outbound", frame.outbound);
    field("cyclic", frame.cyclic);
}

void fields(Is<Spike::Observed> auto& observed, auto&& field) {
    field("stream", observed.stream);
    field("timestamp_ns", observed.at);
    field("period_ns", observed.period);
    field("outbound", observed.outbound);
    field("is_reply", observed.isReply);
}

void fields(Is<Culprit> auto& culprit, auto&& field) {
    field("kind", culprit.kind);
    field("name", culprit.name);
    field("time_ns", culprit.time);
    field("priority", culprit.priority);
}

void fields(Is<Blame::Part> auto& part, auto&& field) {
    field("cause", part.cause);
    field("time_ns", part.time);
    field("usual_ns", part.usual);
}

void fields(Is<Blame> auto& blame, auto&& field) {
    field("cause", blame.cause);
    field("lack", blame.lack);
    field("parts", blame.parts);
    field("culprit", blame.culprit);
    field("thread", blame.thread);
    field("priority", blame.priority);
    field("woken_by_timer", blame.wokenByTimer);
    field("woken_by_frame", blame.wokenByFrame);
    field("page_faults", blame.pageFaults);
    field("stack", blame.stack);
}

void fields(Is<Spike> auto& spike, auto&& field) {
    field("stream", spike.stream);
    field("frame", spike.frame);
    field("time_ns", spike.time);
    field("device", spike.device);
    field("cpu", spike.cpu);
    field("late_ns", spike.late);
    field("timeline", spike.slices);
    field("other_cpus", spike.otherCpus);
    field("blame", spike.blame);
    field("observed", spike.observed);
    field("frames", spike.frames);
    field("payloads", spike.payloads);
}

void fields(Is<SpikeGroup> auto& group, auto&& field) {
    field("cause", group.cause);
    field("culprit", group.culprit);
    field("cpu", group.cpu);
    field("count", group.count);
    field("worst_ns", group.worst);
    field("worst_frame", group.worstFrame);
}

void fields(Is<SpikeCensus> auto& census, auto&& field) {
    field("trigger_ns", census.trigger);
    field("groups", census.groups);
    field("passed_over", census.passedOver);
}

void fields(Is<Observing> auto& observing, auto&& field) {
    field("device", observing.device);
    field("period_ns", observing.periodNs);
}

void fields(Is<CycleSummary> auto& cycles, auto&& field) {
    field("periodic", cycles.periodic);
    field("period_source", cycles.periodSource);
    field("frames_per_cycle", cycles.framesPerCycle);
    field("pauses", cycles.pauses);
    field("restarts", cycles.restarts);
    field("gaps", cycles.gaps);
    field("longest_burst_ns", cycles.longestBurst);
    field("burst_overrun_ns", cycles.burstOverrun);
    field("fitted_period_ns", cycles.fittedPeriodNs);
    field("clock_offset_ppm", cycles.frequencyOffsetPpm);
    field("longest_interval_ns", cycles.longestInterval);
    field("missed_in_a_row", cycles.missedInARow);
}

void fields(Is<ReplySummary> auto& replies, auto&& field) {
    field("group", replies.group);
    field("responder", replies.responder);
    field("late_cycles", replies.lateCycles);
}

/// Its parts' fields stand beside these.
void fields(Is<Summary> auto& summary, auto&& field) {
    field("frames", summary.frames);
    field("lost", summary.lost);
    field("duplicates", summary.duplicates);
    field("reordered", summary.reordered);
    field("deadline_ns", summary.deadline);
    field("missed_deadlines", summary.missedDeadlines);
    field("period_ns", summary.periodNs);
    field("early_stop", summary.earlyStop);
    field("resolution_ns", summary.resolution);
    field("slope_ppm", summary.slopePpm);
    field("stats_ns", summary.statistics);
    field("binned", summary.binned);
    field("overflows", summary.overflows);
    field("stamp_source", summary.timestampSource);
    field("fates", summary.fates);
    field("warm_up_ns", summary.warmUp);
    field("left_out_ns", summary.leftOut);
    field("until_ns", summary.until);
    field("patterns", summary.patterns);
    field("notices", summary.notices);
}

void fields(Is<Adjustment> auto& adjustment, auto&& field) {
    field("period_ns", adjustment.periodNs);
    field("deadline_ns", adjustment.deadline);
    field("warm_up_ns", adjustment.warmUp);
    field("until_ns", adjustment.until);
    field("bin_width_ns", adjustment.binWidth);
}

void fields(Is<Readings> auto& readings, auto&& field) {
    field("binned", readings.binned);
    field("frames", readings.frames);
    field("lost", readings.lost);
    field("duplicates", readings.duplicates);
    field("reordered", readings.reordered);
    field("overflows", readings.overflows);
    field("overflows_from_ns", readings.overflowsFrom);
    field("stats_ns", readings.statistics);
    field("early_stop", readings.earlyStop);
    field("pooled", readings.pooled);
    field("of_magnitudes", readings.ofMagnitudes);
    field("slope_ppm", readings.slopePpm);
}

void fields(Is<CycleRecipe> auto& cycles, auto&& field) {
    field("period_ns", cycles.periodNs);
}

void fields(Is<DifferenceRecipe> auto& difference, auto&& field) {
    field("reference_column", difference.referenceColumn);
    field("reference_lead_ns", difference.referenceLead);
    field("reference_track", difference.referenceTrack);
    field("stage", difference.stage);
}

void fields(Is<ReplyRecipe> auto& replies, auto&& field) {
    fields(replies.difference, field);
}

/// In the order of Recipe::Kind. A recipe has its kind's fields under one of these.
inline constexpr std::array<const char*, std::variant_size_v<Recipe::Kind>> recipeKinds{
    "cycles", "difference", "replies", "readings"};

void fields(Is<Recipe> auto& recipe, auto&& field) {
    field("track", recipe.track);
    field("time_column", recipe.timeColumn);
    field("stream", recipe.stream);
    field("deadline_ns", recipe.deadline);
    field("adjustment", recipe.adjustment);
    field("derived_from", recipe.derivedFrom);
}

void fields(Is<Pairing> auto& pairing, auto&& field) {
    field("later_file", pairing.laterFile);
}

void fields(Is<Provenance> auto& provenance, auto&& field) {
    field("source", provenance.source);
    field("stamp_source", provenance.timestampSource);
    field("stamped_by", provenance.timestampedBy);
    field("content", provenance.content);
    field("capture_drops", provenance.captureDrops);
    field("pairing", provenance.pairing);
    field("observing", provenance.observing);
    field("expects_tap_file", provenance.expectsTapFile);
    field("attached", provenance.attached);
    field("trace_threshold_ns", provenance.traceThreshold);
    field("counters_every_ns", provenance.countersEvery);
    field("samples_dropped", provenance.samplesDropped);
    field("is_example", provenance.isExample);
    field("unanalysed", provenance.unanalysed);
}

void fields(Is<Round> auto& round, auto&& field) {
    field("history", round.history);
    field("due_ns", round.due);
}

void fields(Is<CampaignPlace> auto& place, auto&& field) {
    field("plan", place.plan);
    field("started", place.started);
    field("coordinates", place.coordinates);
    field("repeat", place.repeat);
    field("place", place.place);
    field("runs_in_plan", place.runsInPlan);
    field("fingerprint", place.fingerprint);
    field("round", place.round);
}

void fields(Is<Counter> auto& counter, auto&& field) {
    field("modulus", counter.modulus);
    field("step", counter.step);
}

void fields(Is<StreamInfo> auto& stream, auto&& field) {
    field("interface", stream.interface);
    field("protocol", stream.protocol);
    field("identity", stream.identity);
    field("tick_ns", stream.tick);
    field("tap_stamped", stream.tapTimestamped);
    field("never_periodic", stream.neverPeriodic);
    field("copies", stream.copies);
    field("role", stream.role);
    field("marks_cycle", stream.marksCycle);
    field("frame_per_cycle", stream.framePerCycle);
    field("declared_period_ns", stream.declaredPeriodNs);
    field("sorted", stream.sorted);
    field("capture_start_ns", stream.captureStart);
    field("capture_end_ns", stream.captureEnd);
    field("source", stream.source);
    field("destination", stream.destination);
    field("outbound", stream.outbound);
    field("link_rate", stream.linkRate);
    field("preempted", stream.preempted);
}

void fields(Is<Gate> auto& gate, auto&& field) {
    field("base_ns", gate.base);
    field("cycle_ns", gate.cycle);
    field("windows_ns", gate.windows);
    field("offloaded", gate.offloaded);
    field("class", gate.trafficClass);
    field("link_rate", gate.linkRate);
    field("frame_bytes", gate.frameBytes);
}

void fields(Is<Derived> auto& derived, auto&& field) {
    field("kind", derived.kind);
    field("stream", derived.stream);
    field("uncertainty_ns", derived.uncertainty);
    field("master_delay_ns", derived.masterDelay);
    field("far_delay_ns", derived.farDelay);
    field("domain", derived.domain);
}

void fields(Is<Exchange> auto& exchange, auto&& field) {
    field("deadline_ns", exchange.deadline);
    field("group", exchange.group);
    field("expected", exchange.expected);
    field("synchronised", exchange.synchronised);
}

void fields(Is<Responder> auto& responder, auto&& field) {
    field("address", responder.address);
    field("unexpected", responder.unexpected);
}

void fields(Is<ProbeStream> auto& stream, auto&& field) {
    field("id", stream.id);
    field("name", stream.name);
    field("count", stream.count);
    field("attempted", stream.attempted);
    field("period_ns", stream.periodNs);
    field("launch_time", stream.launchTime);
    field("tai_offset_ns", stream.taiOffset);
    field("nic_synchronised", stream.nicSynchronised);
    field("gate", stream.gate);
    field("warm_up", stream.warmUp);
    field("overrun", stream.overrun);
    field("exchange", stream.exchange);
    field("device", stream.device);
}

void fields(Is<Observer> auto& observer, auto&& field) {
    field("name", observer.name);
    field("stamps", observer.timestamps);
    field("synchronised", observer.synchronised);
    field("drops", observer.drops);
    field("throughout", observer.throughout);
    field("attached", observer.attached);
}

void fields(Is<DeviceLog> auto& log, auto&& field) {
    field("device", log.device);
    field("clock_daemon", log.clockDaemon);
}

void fields(Is<TrackInfo> auto& info, auto&& field) {
    field("name", info.name);
    field("clock", info.clock);
    field("columns", info.columns);
    field("counter", info.counter);
    field("stream", info.stream);
    field("sender", info.sender);
    field("observer", info.observer);
    field("responder", info.responder);
    field("log", info.log);
    field("derived", info.derived);
}

} // namespace takt::json_fields

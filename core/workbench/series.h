#pragma once

#include "core/analysis/reduce/slice.h"
#include "core/measure/counters.h"
#include "core/measure/streams/frame_stages.h"

namespace takt {

class Wire;
struct GateCheck;

/// A measurement with its samples at hand, as a plain value that any thread may read.
struct Series {
    Picked picked;
    /// Null if the measurement has only a summary.
    std::shared_ptr<const Samples> samples;
    /// One frame's stages, if they were asked for.
    std::optional<FrameStages> frameStages;
    /// The traced cycles of its stream, the worst first.
    std::vector<Spike> spikes;
    /// If they were asked for.
    std::vector<CounterCurve> counters;
    /// Of a run whose samples a retention rule has dropped.
    std::vector<Sample> worstKept;
    /// Set if the samples are not simply the picked measurement's: a span, or another view.
    std::optional<Measurement> derived;
    /// Of a wake-up test's threads that count as one: each by itself.
    std::vector<Series> threads;
    /// The whole capture, if it was asked for.
    std::shared_ptr<const Wire> wire;
    std::shared_ptr<const GateCheck> gates;

    /// What the samples are of.
    const Measurement& measurement() const { return derived ? *derived : picked.measurement(); }
};

/// With only the samples of that span, and their statistics. Loss and order become unknown.
Series within(Series series, Along along, Span span, const Progress& progress = {});

/// The traced cycle that is behind a sample, or null. They are matched by time, because lost frames
/// shift a capture's numbers.
const Spike* spikeAt(const Series& series, const Sample& sample);
/// The spike of that frame, or else the worst. Throws InputError if there is none.
const Spike& spikeOf(const Run& run, std::span<const Spike> spikes,
                     std::optional<std::int64_t> frame);

/// Why it cannot be drawn against time; empty if it can.
std::string whyNotAlong(const Measurement& measurement);

/// "2.1 s to 3.4 s", or "frames 100 to 200".
std::string spanText(Along along, Span span, Metric metric);

/// Null if it has one.
const char* whyNoTimeIntervalError(const Measurement& measurement);
/// For Workbench::loadDerived. Throws InputError if it has none, unless it is only a summary.
Measurement timeIntervalErrorOf(const Picked& picked);

} // namespace takt

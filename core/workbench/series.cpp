#include "core/workbench/series.h"

#include "core/analysis/samples/statistics.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <cmath>

namespace takt {

Series within(Series series, Along along, Span span, const Progress& progress) {
    if (!series.samples) {
        return series;
    }
    if (series.measurement().backing() < (along == Along::time ? Backing::times : Backing::order)) {
        throw InputError(fmt::format("No such span can be taken of '{}'. {}",
                                     series.picked.run.name, whyNotAlong(series.measurement())));
    }
    const auto part = std::make_shared<Samples>(slice(*series.samples, along, span, progress));
    series.derived = Measurement(series.measurement());
    Summary& summary = series.derived->summary;
    summary.statistics = statistics(*part, progress);
    summary.frames = summary.lost = summary.duplicates = summary.reordered = std::nullopt;
    if (summary.replies) {
        summary.replies->lateCycles.reset();
    }
    if (summary.deadline) {
        summary.missedDeadlines = countAbove(*part, *summary.deadline);
    }
    series.samples = part;
    for (Series& thread : series.threads) {
        thread = within(thread, along, span, progress.silent());
    }
    return series;
}

const Spike* spikeAt(const Series& series, const Sample& sample) {
    const auto found = std::ranges::find_if(series.spikes, [&](const Spike& spike) {
        if (spike.observed) {
            const Nanos since = series.samples->start + sample.time - spike.observed->at;
            return since > -spike.observed->period / 2 && since < spike.observed->period;
        }
        const Nanos period = spike.frame > 1 ? spike.time / (spike.frame - 1) : 0;
        return sample.frame == spike.frame || (sample.time > spike.time - period / 2 &&
                                               sample.time < spike.time + spike.late + period);
    });
    return found != series.spikes.end() ? &*found : nullptr;
}

const Spike& spikeOf(const Run& run, std::span<const Spike> spikes,
                     std::optional<std::int64_t> frame) {
    if (spikes.empty()) {
        throw InputError(fmt::format("No cycle of '{}' was traced. {}", run.name,
                                     keepsSpikes(run) ? "None was later than the plan's threshold."
                                                      : "A plan asks for that with [trace]."));
    }
    const auto found = frame ? std::ranges::find(spikes, *frame, &Spike::frame) : spikes.begin();
    if (found == spikes.end()) {
        std::vector<std::int64_t> frames;
        std::ranges::transform(spikes, std::back_inserter(frames), &Spike::frame);
        throw InputError(fmt::format("Frame {} was not traced. These were: {}.", *frame,
                                     fmt::join(frames, ", ")));
    }
    return *found;
}

std::string whyNotAlong(const Measurement& measurement) {
    switch (measurement.backing()) {
    case Backing::summary:
        return "It is a summary without samples.";
    case Backing::histogram:
        return "It is only a histogram, so the order of its samples is not known.";
    case Backing::order:
        return "Its file gives the samples' order, but not their times.";
    case Backing::times:
        break;
    }
    return {};
}

std::string spanText(Along along, Span span, Metric metric) {
    if (along == Along::frame) {
        return fmt::format("{}s {} to {}", traitsOf(metric).itemNoun(),
                           formatNumber(std::ceil(span.from)), formatNumber(std::floor(span.to)));
    }
    const TimeUnit unit = unitFor(span.to);
    const auto decimals = static_cast<int>(
        std::clamp(std::ceil(2 - std::log10(std::max(span.width(), 1.0) / unit.ns)), 0.0, 9.0));
    return fmt::format("{0} {2} to {1} {2}", formatNumber(span.from / unit.ns, decimals),
                       formatNumber(span.to / unit.ns, decimals), unit.symbol);
}

const char* whyNoTimeIntervalError(const Measurement& measurement) {
    if (!measurement.hasCycles()) {
        return "Only a period deviation with its frames' times has a time interval error.";
    }
    return measurement.summary.of(&CycleSummary::fittedPeriodNs)
               ? nullptr
               : "No grid fits these cycles, so they have no time interval error.";
}

Measurement timeIntervalErrorOf(const Picked& picked) {
    Measurement measurement = picked.measurement();
    if (const char* why = whyNoTimeIntervalError(measurement);
        why != nullptr && (measurement.recipe || measurement.metric != Metric::periodDeviation)) {
        throw InputError(
            fmt::format("{} Choose another measurement of '{}'.", why, picked.run.name));
    }
    measurement.metric = Metric::timeIntervalError;
    return measurement;
}

} // namespace takt

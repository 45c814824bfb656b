#include "core/workbench/output/extract.h"

#include "core/analysis/reduce/slice.h"
#include "core/import/excerpt.h"
#include "core/import/spikes/spike_records.h"
#include "core/model/text.h"
#include "core/workbench/output/output_file.h"
#include "core/workbench/output/perfetto.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

namespace takt {
namespace {

Sample sampleOf(const Series& series, std::optional<std::int64_t> frame) {
    const auto at = static_cast<double>(frame.value_or(0));
    const Samples one = frame ? slice(*series.samples, Along::frame, {at, at}) : Samples();
    const std::vector<Sample> found = worstSamples(
        frame ? one : *series.samples, 1, traitsOf(series.picked.measurement().metric).worst);
    if (found.empty()) {
        throw InputError(fmt::format("'{}' has no sample{}.", series.picked.run.name,
                                     frame ? " at frame " + formatCount(*frame) : "s"));
    }
    return found[0];
}

Extracted extractSpike(const Workbench& workbench, const Picked& picked,
                       std::optional<std::int64_t> frame, const std::string& output) {
    const std::vector<Spike> spikes = workbench.spikes(picked);
    const Spike& spike = spikeOf(picked.run, spikes, frame);
    const bool asPcap = endingOf(output) == ".pcap";
    if (asPcap && spike.payloads.empty()) {
        throw InputError(fmt::format("'{}' was exported without the payloads of its frames. Its "
                                     "first workspace has them.",
                                     picked.run.name));
    }
    refuseToReplace(output);
    writeWhole(output, asPcap ? pcapOf(spike) : perfettoTraceOf(picked.run, spike));
    return {spike.frame, std::ssize(spike.frames)};
}

} // namespace

std::string captureOf(const Picked& picked) {
    const Run& run = picked.run;
    const Measurement& measurement = picked.measurement();
    if (measurement.backing() != Backing::times ||
        run.provenance.source == Provenance::Source::results || run.provenance.observing ||
        measurement.recipe->timeColumn != columns::time || measurement.summary.replies) {
        return {};
    }
    const bool ofOwnCapture =
        !measurement.recipe->stream && run.provenance.source == Provenance::Source::frames;
    return run.provenance.attached.value_or(ofOwnCapture ? run.source : "");
}

Extracted extractFrames(const Workbench& workbench, const Picked& picked,
                        const Extraction& extraction, const std::string& output,
                        const Progress& progress) {
    if (endingOf(output) != ".pcap" && endingOf(output) != ".json") {
        throw InputError(fmt::format(
            "'{}' must end in .pcap for frames, or in .json for a trace that Perfetto opens.",
            output));
    }
    if (endingOf(output) == ".json" || picked.run.provenance.observing) {
        if (!extraction.captures.empty() || extraction.reach) {
            throw InputError("A spike has only what was kept of it, so neither a capture nor a "
                             "span can be chosen.");
        }
        return extractSpike(workbench, picked, extraction.frame, output);
    }
    const std::string own = captureOf(picked);
    if (own.empty()) {
        throw InputError(fmt::format("'{}' of '{}' was not measured from a capture file, and a "
                                     "workspace keeps no payloads.",
                                     picked.measurement().name, picked.run.name));
    }
    const std::vector<std::string> files =
        extraction.captures.empty() ? std::vector{own} : extraction.captures;
    std::error_code unknown;
    if (extraction.captures.empty() && !std::filesystem::is_regular_file(own, unknown)) {
        throw InputError(fmt::format("The capture, {}, is not at hand as one file. Say where it is "
                                     "with --capture.",
                                     own));
    }
    for (const std::string& file : files) {
        if (std::filesystem::equivalent(file, output, unknown)) {
            throw InputError(fmt::format("{} is the capture itself. Choose another name.", output));
        }
    }
    refuseToReplace(output);
    const Series series = workbench.load(picked, progress.part(0, 0.3));
    const Sample sample = sampleOf(series, extraction.frame);

    // A late frame's interval began that much earlier.
    const Nanos usualReach = std::llround(10 * picked.measurement().summary.periodNs.value_or(1e6) +
                                          std::abs(sample.ns));
    const Excerpt excerpt = excerptOf(files, {.trailer = picked.run.settings.value("", "trailer")},
                                      series.samples->start + sample.time,
                                      extraction.reach.value_or(usualReach), progress.part(0.3, 1));
    writeWhole(output, excerpt.pcap);
    return {sample.frame, excerpt.frames};
}

} // namespace takt

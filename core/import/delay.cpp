#include "core/import/delay.h"

#include "capture/pairing/pairing.h"
#include "core/analysis/cycles/cycle_shape.h"
#include "core/import/capture_import.h"
#include "core/import/logged_delay.h"
#include "core/import/results/result.h"
#include "core/import/stream_roles.h"
#include "core/measure/verdict/clocks.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {
namespace {

ToolResult resultOf(const Pairs& pairs) {
    ToolResult result{.name = pairs.name,
                      .metric = pairs.roundTrip ? Metric::roundTrip : Metric::oneWayDelay,
                      .readings = {.frames = pairs.frames,
                                   .lost = pairs.frames - std::ssize(pairs.pairs),
                                   .duplicates = pairs.duplicates,
                                   .reordered = 0},
                      .interface = pairs.interface,
                      .protocol =
                          pairs.protocol.empty() ? std::nullopt : std::optional(pairs.protocol)};
    Int128 latest = missing;
    for (const Pairs::Pair pair : pairs.pairs) {
        result.rows.add({pair.sent, pair.frame, pair.delay});
        const Int128 arrival = Int128{pair.sent} + pair.delay;
        *result.readings.reordered += arrival < latest ? 1 : 0;
        latest = std::max(latest, arrival);
    }
    if (pairs.identical > 0) {
        // A delay of over a period shifts the pairs, which leaves some over.
        const bool mayBeShifted = result.readings.lost > 0 && 2 * pairs.identical > pairs.frames;
        result.notices.push_back(
            {"identical_frames", mayBeShifted ? Notice::Effect::doubt : Notice::Effect::note,
             fmt::format("{} could not be told from another. Each was paired with the first copy "
                         "that was seen before the next was sent, which is wrong if the delay is "
                         "longer than that.{}",
                         formatCount(pairs.identical, "frame"),
                         mayBeShifted ? " Some found no partner, as then happens. Measure with "
                                        "frames that carry a counter."
                                      : "")});
    }
    if (pairs.outside > 0) {
        result.notices.push_back(note(
            "captures_overlap",
            fmt::format("Of those lost, {} left before the later capture began or after it ended.",
                        formatCount(pairs.outside))));
    }
    return result;
}

StreamStanding senderStanding(const std::shared_ptr<const TrackReader>& sent, std::int64_t frames) {
    const std::optional<Measurement> cycles = measureStream({sent}, 0, {}, {});
    StreamStanding standing = standingOf(*sent, cycles ? &cycles->summary : nullptr);
    standing.frames = frames;
    return standing;
}

/// A measurement for each stream that was followed, and a doubt for each cyclic one that could not
/// be.
void addStreams(RunData& data, const Paired& paired, const ImportOptions& options,
                const Progress& progress) {
    constexpr std::int64_t mostTold = 10;
    std::vector<StreamStanding> standings;
    for (const Pairs& pairs : paired.streams) {
        standings.push_back(senderStanding(pairs.sent, std::ssize(pairs.pairs)));
    }
    // Where no request is answered, the replies take another way than through this capture.
    const bool anyAnswered = std::ranges::any_of(paired.streams, &Pairs::roundTrip);
    std::vector<const Unpaired*> strays;
    for (const auto* list : {&paired.unpaired, &paired.unanswered}) {
        for (const Unpaired& each : *list) {
            if (each.sent && (list == &paired.unpaired || anyAnswered)) {
                strays.push_back(&each);
                standings.push_back(senderStanding(each.sent, each.frames));
            }
        }
    }
    std::int64_t told = 0;
    Steps steps(progress, paired.streams.size());
    for (const auto& [index, role] : rank(standings)) {
        progress.throwIfCancelled();
        if (index < paired.streams.size()) {
            const Pairs& pairs = paired.streams[index];
            ToolResult result = resultOf(pairs);
            const StreamInfo& stream = standings[index].info;
            if (const Nanos silence = stream.captureEnd.value_or(pairs.lastSent) - pairs.lastSent;
                standings[index].periodic &&
                static_cast<double>(silence) > pausePeriods * standings[index].intervalNs) {
                result.readings.earlyStop = {pairs.lastSent - stream.captureStart.value_or(0),
                                             silence};
            }
            addResult(data, std::move(result), options, steps.next());
            data.run.measurements.back().role = role;
        } else if (role == Role::cyclic &&
                   (standings[index].periodic ||
                    (shouldHaveCycle(standings[index].info) && standings[index].frames > 1)) &&
                   !paired.streams.empty() && ++told <= mostTold) {
            const Unpaired& stray = *strays[index - paired.streams.size()];
            data.run.unmeasured.doubts.push_back(doubt(
                "never_arrived",
                fmt::format("{} is cyclic, and never arrives: none of its {} is seen again, "
                            "or answered. If it takes another way, leave it out with a filter.",
                            stray.name, formatCount(stray.frames, "frame"))));
        }
    }
}

void describeDelay(Run& run, const std::string& earlier, const std::optional<std::string>& later,
                   const ImportOptions& options) {
    if (options.sameClock) {
        vouchForOneClock(run);
    }
    run.name = later ? fmt::format("{} to {}", runNameOf(earlier), runNameOf(*later))
                     : runNameOf(earlier) + " delay";
    run.source = sourceOf(earlier);
    run.provenance.pairing = {later ? std::optional(runNameOf(*later)) : std::nullopt};
}

} // namespace

Delays measureDelay(const std::string& earlier, const std::optional<std::string>& later,
                    const ImportOptions& options, const Progress& progress) {
    if (earlier == "-" && later == "-") {
        throw InputError("Only one of the two captures can be standard input.");
    }
    auto earlierFile = std::make_unique<InputFile>(earlier, options.fingerprinted);
    auto laterFile = later ? std::make_unique<InputFile>(*later, options.fingerprinted) : nullptr;
    if (laterFile && !isCapture(*earlierFile) && !isCapture(*laterFile)) {
        Delays delays{delayBetweenLogs(*earlierFile, *laterFile, options, progress)};
        describeDelay(delays.data.run, earlier, later, options);
        if (options.fingerprinted) {
            delays.data.run.provenance.content =
                earlierFile->fingerprint() + " to " + laterFile->fingerprint();
        }
        return delays;
    }
    CaptureFiles first(std::move(earlierFile));
    std::optional<CaptureFiles> second;
    if (laterFile) {
        second.emplace(std::move(laterFile));
    }
    const Paired paired = pairFrames(first, second ? &*second : nullptr, captureOptionsOf(options),
                                     progress.part(0, 0.85));

    Delays delays{{runOf(paired, options)}};
    Run& run = delays.data.run;
    describeDelay(run, earlier, later, options);
    if (options.fingerprinted) {
        run.provenance.content =
            fmt::format("{} to {}", first.fingerprint(), second ? second->fingerprint() : "itself");
    }
    for (const Unpaired& each : paired.unpaired) {
        delays.unpaired.push_back({.name = each.name, .frames = each.frames});
    }
    std::ranges::stable_sort(delays.unpaired, std::greater(), &OtherStream::frames);
    run.unmeasured = unmeasuredOf(delays.unpaired);
    addStreams(delays.data, paired, options, progress.part(0.85, 1));
    if (run.measurements.empty()) {
        run.notices.push_back(note(
            "nothing_paired", later ? "No frame is in both captures. If a device between them "
                                      "rewrites addresses, it cannot be followed. If one is "
                                      "sliced to under 64 bytes, give --counter."
                                    : "No frame was seen on two ports, and no request with its "
                                      "reply. Give the later capture too."));
    }
    return delays;
}

} // namespace takt

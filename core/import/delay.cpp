#include "core/import/delay.h"

#include "capture/pairing.h"
#include "capture/protocols/protocol.h"
#include "core/import/capture_import.h"
#include "core/import/results/result.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {
namespace {

Result resultOf(const Pairs& pairs) {
    Result result{.name = pairs.name,
                  .metric = pairs.roundTrip ? Metric::roundTrip : Metric::oneWayDelay,
                  .readings = {.frames = pairs.frames,
                               .lost = pairs.frames - std::ssize(pairs.pairs),
                               .duplicates = pairs.duplicates,
                               .reordered = 0},
                  .interface = pairs.interface,
                  .protocol =
                      pairs.protocol.empty() ? std::nullopt : std::optional(pairs.protocol)};
    Int128 latest = missing;
    for (const Pairs::Pair& pair : pairs.pairs) {
        result.rows.push_back({pair.sent, pair.frame, pair.delay});
        const Int128 arrival = Int128{pair.sent} + pair.delay;
        *result.readings.reordered += arrival < latest ? 1 : 0;
        latest = std::max(latest, arrival);
    }
    if (pairs.identical > 0) {
        result.notices.push_back(
            note("identical_frames",
                 fmt::format(
                     "{} could not be told from another. Each was paired with the first copy that "
                     "was seen "
                     "before the next was sent, which is wrong if the delay is longer than that.",
                     formatCount(pairs.identical, "frame"))));
    }
    if (pairs.outside > 0) {
        result.notices.push_back(note(
            "captures_overlap",
            fmt::format("Of those lost, {} left before the later capture began or after it ended.",
                        formatCount(pairs.outside))));
    }
    return result;
}

} // namespace

Delays measureDelay(const std::string& earlier, const std::optional<std::string>& later,
                    const ImportOptions& options, const Progress& progress) {
    if (earlier == "-" && later == "-") {
        throw InputError("Only one of the two captures can be standard input.");
    }
    CaptureFiles first(std::make_unique<InputFile>(earlier, options.fingerprinted));
    std::optional<CaptureFiles> second;
    if (later) {
        second.emplace(std::make_unique<InputFile>(*later, options.fingerprinted));
    }
    Paired paired =
        pairFrames(first, second ? &*second : nullptr, captureOptionsOf(options), progress);
    std::ranges::stable_sort(paired.streams, std::greater(), [](const Pairs& each) {
        return std::pair(each.protocol == probeProtocol.name, each.pairs.size());
    });

    Delays delays{{runOf(paired, options)}};
    Run& run = delays.data.run;
    run.name = later ? fmt::format("{} to {}", runNameOf(earlier), runNameOf(*later))
                     : runNameOf(earlier) + " delay";
    run.source = sourceOf(earlier);
    run.setup[pairedKey] = later ? "with " + runNameOf(*later) : withinOneCapture;
    if (options.fingerprinted) {
        run.setup[contentKey] =
            fmt::format("{} to {}", first.fingerprint(), second ? second->fingerprint() : "itself");
    }
    for (const Pairs& pairs : paired.streams) {
        progress.throwIfCancelled();
        addResult(delays.data, resultOf(pairs), options);
    }
    if (run.measurements.empty()) {
        run.notices.push_back(note(
            "nothing_paired", later ? "No frame is in both captures. If a device between them "
                                      "rewrites addresses, it cannot be followed. If one is "
                                      "sliced to under 64 bytes, give --counter."
                                    : "No frame was seen on two ports, and no request with its "
                                      "reply. Give the later capture too."));
    }
    for (const auto& [name, frames] : paired.unpaired) {
        delays.unpaired.push_back({.name = name, .frames = frames});
    }
    std::ranges::stable_sort(delays.unpaired, std::greater(), &OtherStream::frames);
    return delays;
}

} // namespace takt

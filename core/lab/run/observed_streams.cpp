#include "core/lab/run/observed_streams.h"

#include "capture/streams/drafts.h"
#include "core/import/capture_import.h"

namespace takt::lab {

void putOwnStreamFirst(RunData& data) {
    std::vector<Measurement>& all = data.run.measurements;
    const auto own = std::ranges::find_if(all, [&](const Measurement& each) {
        return each.hasCycles() && !each.isDerived() && each.role == all[0].role &&
               data.tracks[each.recipe->track]->info().stream->outbound == true;
    });
    if (own != all.end()) {
        std::rotate(all.begin(), own, own + 1);
    }
}

void replaceDrafts(RunData& data, Capture capture, std::optional<double> periodNs,
                   const Progress& progress) {
    const std::optional<Observing>& observing = data.run.provenance.observing;
    RunData made = measureCapture(
        std::move(capture), {.periodNs = observing ? observing->periodNs : periodNs}, progress);
    if (observing) {
        putOwnStreamFirst(made);
    }
    std::ranges::copy_if(data.tracks, std::back_inserter(made.tracks),
                         [](const auto& each) { return !isDraft(each->info()); });
    data.tracks = std::move(made.tracks);
    data.run.measurements = std::move(made.run.measurements);
    data.run.unmeasured = std::move(made.run.unmeasured);
    std::ranges::move(made.run.notices, std::back_inserter(data.run.notices));
    data.run.provenance.unanalysed = false;
}

} // namespace takt::lab

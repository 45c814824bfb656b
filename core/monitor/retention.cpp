#include "core/monitor/retention.h"

#include "core/model/units.h"
#include "core/monitor/run_digest.h"

#include <fmt/core.h>

namespace takt {
namespace {

/// The main measurement becomes its histogram, and the others their summaries.
void dropSamples(RunData& data, const Digest& digest, std::string record) {
    data.tracks = digest.tracks();
    data.run.provenance.samplesDropped = std::move(record);
    for (Measurement& each : data.run.measurements) {
        // Nothing could find these again.
        each.notices = each.allNotices();
        each.summary.notices.clear();
        each.recipe.reset();
    }
    Measurement& main = data.run.measurements[0];
    Summary& summary = main.summary;
    summary.binned = true;
    main.recipe = {.track = 1,
                   .deadline = summary.deadline,
                   .kind = Readings{.binned = true,
                                    .frames = summary.frames,
                                    .lost = summary.lost,
                                    .duplicates = summary.duplicates,
                                    .reordered = summary.reordered,
                                    .statistics = summary.statistics}};
}

} // namespace

void applyRetention(const WorkspaceAccess& access, const std::string& plan, Nanos now,
                    std::optional<Nanos> keepFrom) {
    for (Run& run : access.runs()) {
        if (roundOf(run) == nullptr || run.campaign->plan != plan ||
            run.state == RunState::running || run.readInPart ||
            run.provenance.samplesDropped.has_value()) {
            continue;
        }
        Workspace workspace = access.open();
        const bool old = keepFrom && run.created < *keepFrom;
        if (!old && !workspace.tracks(*run.id, Digest::windowsTrack).empty()) {
            continue;
        }
        RunData data{run, workspace.tracks(*run.id)};
        const std::optional<Measurement> monitored = monitoredOf(run, data.tracks);
        if (!monitored) {
            continue;
        }
        Digest digest;
        try {
            digest = digestAfresh(run, *monitored, data.tracks, {});
        } catch (const DamagedChunk& damage) {
            access.tellOfDamage(leftOut(run, damage));
            continue;
        }
        if (old) {
            dropSamples(data, digest,
                        fmt::format("on {}, by the rule to keep them for {}",
                                    formatDate(now).substr(0, 10), formatWait(now - *keepFrom)));
            workspace.replaceTracks(data);
        } else {
            std::ranges::copy(digest.tracks(), std::back_inserter(data.tracks));
            workspace.save({&data, 1});
        }
    }
}

} // namespace takt

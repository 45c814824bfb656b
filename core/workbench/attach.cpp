#include "core/workbench/attach.h"

#include "core/import/import_file.h"
#include "core/measure/streams/frame_account.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/text.h"
#include "core/model/tracks/track_view.h"
#include "core/store/workspace.h"
#include "core/workbench/keeping/editing.h"
#include "core/workbench/keeping/recovery.h"
#include "core/workbench/locations.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace takt {
namespace {

/// One stream on one port of one file.
struct Piece {
    std::shared_ptr<const TrackReader> track;
    std::string file;
    Extent sequences;
};

using PiecesByStream = std::map<std::uint64_t, std::vector<Piece>>;

std::vector<std::int64_t> valuesIn(const TrackReader& track, std::size_t chunk,
                                   std::string_view column) {
    std::vector<std::int64_t> values;
    track.read(chunk, track.info().columnIndex(column), values);
    return values;
}

Piece pieceOf(const std::shared_ptr<const TrackReader>& track, const std::string& file) {
    return {track,
            std::filesystem::path(file).filename().string(),
            {valuesIn(*track, 0, columns::sequence).front(),
             valuesIn(*track, track->chunkCount() - 1, columns::sequence).back()}};
}

PiecesByStream readPieces(std::span<const std::string> files, std::vector<std::string>& warnings,
                          const Progress& progress) {
    PiecesByStream pieces;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const RunData read = importFile(files[index], {}, progress.step(index, files.size()));
        for (const std::string& warning : textsOf(read.run.notices)) {
            warnings.push_back(fmt::format("{}: {}", files[index], warning));
        }
        for (const auto& track : read.tracks) {
            if (const auto& stream = track->info().stream;
                stream && stream->protocol == probeProtocolName) {
                pieces[stream->identity.value()].push_back(pieceOf(track, files[index]));
            }
        }
    }
    return pieces;
}

bool followsOn(const Piece& first, const Piece& second) {
    return first.track->info().stream->interface == second.track->info().stream->interface &&
           second.sequences.min > first.sequences.max;
}

/// A tap's program starts a new file now and then, so pieces that follow on are one track.
Tracks join(std::vector<Piece> pieces, const AttachOptions& options) {
    std::ranges::sort(pieces, {}, [](const Piece& each) {
        return std::pair(each.track->info().stream->interface, each.sequences.min);
    });
    const bool severalPorts = pieces.front().track->info().stream->interface !=
                              pieces.back().track->info().stream->interface;
    Tracks tracks;
    for (auto first = pieces.begin(); first != pieces.end();) {
        const auto last = std::adjacent_find(first, pieces.end(), std::not_fn(followsOn));
        const auto end = last != pieces.end() ? last + 1 : last;
        TrackInfo info = first->track->info();
        const bool tap = info.stream->tapTimestamped || options.tapTimestamps;
        Observer observer = info.observer.value_or(Observer{
            .timestamps = std::string(tap ? timestamp_sources::tap : timestamp_sources::host)});
        observer.name = fmt::format(
            "Recorded in {}{}", end - first > 1 ? "several files" : singleLine(first->file),
            severalPorts ? fmt::format(", interface {}", info.stream->interface) : "");
        observer.synchronised = options.synchronised;
        observer.attached = true;
        info.observer = observer;
        const auto joined = std::make_shared<TrackView>(std::move(info));
        for (; first != end; ++first) {
            joined->add(first->track);
        }
        tracks.push_back(joined);
    }
    return tracks;
}

/// With what was attached earlier, if these only continue it or come before it.
std::vector<Piece> withEarlier(std::vector<Piece> pieces, const Tracks& tracks,
                               std::uint64_t stream) {
    for (const StreamTracks& own : probeStreams(tracks)) {
        if (own.stream.id != stream || own.observations.empty() ||
            !tracks[own.observations[0]]->info().observer->attached) {
            continue;
        }
        const Piece earlier = pieceOf(tracks[own.observations[0]], {});
        if (std::ranges::all_of(pieces, [&](const Piece& each) {
                return followsOn(earlier, each) || followsOn(each, earlier);
            })) {
            pieces.push_back(earlier);
        }
    }
    return pieces;
}

void warnIfLesser(const Run& run, const Observer& before, const Observer& now,
                  std::vector<std::string>& warnings) {
    const bool lostTap =
        before.timestamps == timestamp_sources::tap && now.timestamps != timestamp_sources::tap;
    if (lostTap || (before.synchronised && !now.synchronised)) {
        warnings.push_back(fmt::format("Run {} had these frames already, and they no longer count "
                                       "as {}. To undo that, attach them again with {}.",
                                       number(run.id.value()), lostTap ? "a tap's" : "synchronised",
                                       lostTap ? "--tap-stamps" : "--synchronised"));
    }
}

/// Attaching the same frames again only changes what is said about them.
void addOrReplace(RunData& data, const std::shared_ptr<const TrackReader>& added,
                  std::vector<std::string>& warnings) {
    Tracks& tracks = data.tracks;
    const auto same = std::ranges::find_if(tracks, [&](const auto& each) {
        return each->info().observer &&
               each->info().stream->identity == added->info().stream->identity &&
               each->info().stream->interface == added->info().stream->interface &&

               each->rowCount() == added->rowCount() && each->chunkCount() == added->chunkCount() &&
               valuesIn(*each, 0, columns::time) == valuesIn(*added, 0, columns::time);
    });
    if (same != tracks.end()) {
        warnIfLesser(data.run, *(*same)->info().observer, *added->info().observer, warnings);
        *same = added;
    } else {
        tracks.push_back(added);
    }
}

bool awaitsFrames(const Run& run, const std::set<std::string>& campaigns) {
    const std::vector<FrameAccount> accounts = frameAccounts(run);
    const bool sameCampaign = run.campaign && campaigns.contains(run.campaign->started);
    const bool unseen =
        std::ranges::count(accounts, timestamp_sources::sender, &FrameAccount::timestampSource) > 0;
    return !accounts.empty() && (sameCampaign || (unseen && run.provenance.expectsTapFile));
}

Attachment share(Workspace& workspace, const PiecesByStream& pieces,
                 std::span<const std::string> files, const AttachOptions& options,
                 const Progress& progress) {
    Attachment result;
    std::vector<Run> stored = upToDate(workspace, listedRuns(workspace), progress.silent());
    std::vector<RunData> changed;
    std::set<std::uint64_t> placed;
    std::set<std::string> campaigns;
    std::erase_if(stored, [&](const Run& run) {
        RunData data{run};
        for (const FrameAccount& account : frameAccounts(run)) {
            if (const auto found = pieces.find(account.stream); found != pieces.end()) {
                refuseToEdit(run);
                data.tracks = data.tracks.empty() ? workspace.tracks(*run.id) : data.tracks;
                for (const auto& track :
                     join(withEarlier(found->second, data.tracks, account.stream), options)) {
                    addOrReplace(data, track, result.warnings);
                }
                placed.insert(account.stream);
            }
        }
        if (data.tracks.empty()) {
            return false;
        }
        campaigns.insert(run.campaign ? run.campaign->started : "");
        data.run.provenance.attached =
            sourceOf(files.front()) + (files.size() > 1 ? " and others" : "");
        measureProbeStreams(data, progress.part(0, 0));
        changed.push_back(std::move(data));
        return true;
    });
    if (changed.empty()) {
        throw InputError(
            pieces.empty()
                ? "That recording has no frames of takt-probe. Check that the tap recorded during "
                  "the runs. To measure other frames, import the file."
                : "Those frames belong to no finished run in this workspace. Choose the "
                  "workspace that the plan was run in, or import the probe's recording first.");
    }
    // A stream of one frame is a plan's greeting to its neighbour.
    const auto strangers = std::ranges::count_if(pieces, [&](const auto& each) {
        return !placed.contains(each.first) && each.second[0].track->rowCount() > 1;
    });
    if (strangers > 0) {
        result.warnings.push_back(fmt::format("Left out {} of takt-probe that no run here sent.",
                                              formatCount(strangers, "stream")));
    }
    workspace.save(changed, progress, std::vector(changed.size(), sourcesOf(files)));
    for (RunData& data : changed) {
        result.runs.push_back(std::move(data.run));
    }
    std::ranges::copy_if(stored, std::back_inserter(result.withoutFrames),
                         [&](const Run& run) { return awaitsFrames(run, campaigns); });
    return result;
}

} // namespace

Attachment attachFiles(Workspace& workspace, std::span<const std::string> files,
                       const AttachOptions& options, const Progress& progress) {
    workspace.refuseIfReadOnly();
    std::vector<std::string> warnings;
    const PiecesByStream pieces = readPieces(files, warnings, progress.part(0, 0.7));
    Attachment result = untilStored(
        [&] { return share(workspace, pieces, files, options, progress.part(0.7, 1)); });
    result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
    return result;
}

} // namespace takt

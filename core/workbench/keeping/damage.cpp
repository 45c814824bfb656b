#include "core/workbench/keeping/damage.h"

#include "core/model/text.h"
#include "core/store/errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

constexpr std::size_t mostNamed = 8;

class SoundChunks final : public TrackReader {
public:
    /// Adds the names of the others to `damaged`.
    SoundChunks(std::shared_ptr<const TrackReader> track, std::vector<std::string>& damaged,
                const Progress& progress)
        : track_(std::move(track)) {
        std::vector<std::int64_t> values;
        for (std::size_t chunk = 0; chunk < track_->chunkCount(); ++chunk) {
            progress.throwIfCancelled();
            try {
                for (std::size_t column = 0; column < track_->info().columns.size(); ++column) {
                    track_->read(chunk, column, values);
                }
                chunks_.push_back(chunk);
                rows_ += std::ssize(values);
            } catch (const DamagedChunk&) {
                damaged.push_back(fmt::format("chunk {} of '{}'", chunk, track_->info().name));
            }
        }
    }

    const TrackInfo& info() const override { return track_->info(); }
    std::int64_t rowCount() const override { return rows_; }
    std::size_t chunkCount() const override { return chunks_.size(); }
    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override {
        track_->read(chunks_.at(chunk), column, values);
    }

private:
    std::shared_ptr<const TrackReader> track_;
    std::vector<std::size_t> chunks_;
    std::int64_t rows_ = 0;
};

} // namespace

Salvage salvage(const Run& run, const Tracks& tracks, const Progress& progress) {
    Salvage saved;
    std::vector<std::string> damaged;
    std::int64_t rows = 0;
    for (const auto& track : tracks) {
        saved.tracks.push_back(std::make_shared<SoundChunks>(track, damaged, progress));
        rows += track->rowCount() - saved.tracks.back()->rowCount();
    }
    if (const std::size_t count = damaged.size(); count > 0) {
        damaged.resize(std::min(count, mostNamed));
        saved.warning = fmt::format(
            "Run {}, '{}', is damaged in {}{}. Left out {}, which may show as a gap or as loss.",
            number(run.id.value()), run.name, fmt::join(damaged, ", "),
            count > mostNamed ? fmt::format(" and {} more", count - mostNamed) : "",
            formatCount(rows, "row"));
    }
    return saved;
}

} // namespace takt

#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"
#include "core/store/database.h"

#include <zstd.h>

namespace takt {

/// Readers that fetch chunks as they are asked for. They keep the connection open.
Tracks loadTracks(const std::shared_ptr<Database>& database, RunId run,
                  const std::optional<std::string>& name = {});

/// Adds tracks, or what they have grown by, within the caller's transaction.
class TrackStorer {
public:
    explicit TrackStorer(SQLite::Database& database);

    void store(RunId run, std::size_t position, const TrackReader& track, const Progress& progress);

private:
    void storeColumn(std::int64_t trackId, std::size_t chunk, std::size_t column,
                     const PackedColumn& packed);

    SQLite::Database& database_;
    SQLite::Statement findTrack_;
    SQLite::Statement writeTrack_;
    SQLite::Statement insertColumn_;
    std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> compressor_;
    std::vector<std::uint8_t> compressed_;
};

} // namespace takt

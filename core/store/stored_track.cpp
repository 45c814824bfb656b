#include "core/store/stored_track.h"

#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "core/store/errors.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace takt {
namespace {

// The planes are mostly noise, so searching harder for matches gains nothing.
constexpr int compressionLevel = 1;

std::int64_t sqlInteger(std::size_t value) {
    return static_cast<std::int64_t>(value);
}

/// Making one takes longer than reading a small track.
ZSTD_DCtx* decompressor() {
    thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> own(
        ZSTD_createDCtx(), ZSTD_freeDCtx);
    return own.get();
}

/// Shared by a run's tracks, of which there can be tens of thousands.
struct ChunkSource {
    explicit ChunkSource(std::shared_ptr<Database> connection)
        : database(std::move(connection)),
          select(*database, "SELECT row_count, data, (SELECT row_count FROM chunks WHERE "
                            "track_id = ?1 AND chunk_index = ?2 AND column_index = 0) FROM chunks "
                            "WHERE track_id = ?1 AND chunk_index = ?2 AND column_index = ?3") {}

    std::shared_ptr<Database> database;
    SQLite::Statement select;
};

class StoredTrack final : public TrackReader {
public:
    StoredTrack(std::shared_ptr<ChunkSource> source, SQLite::Statement& row)
        : source_(std::move(source)), id_(row.getColumn("id").getInt64()),
          info_(source_->database->readJson(trackInfoFromJson, row.getColumn("info"))),
          rows_(row.getColumn("row_count").getInt64()),
          chunks_(static_cast<std::size_t>(row.getColumn("chunk_count").getInt64())),
          lastRows_(static_cast<std::size_t>(row.getColumn("last_rows").getInt64())) {}

    const TrackInfo& info() const override { return info_; }
    std::int64_t rowCount() const override { return rows_; }
    std::size_t chunkCount() const override { return chunks_; }

    void read(std::size_t chunk, std::size_t column,
              std::vector<std::int64_t>& values) const override {
        const std::string& path = source_->database->path();
        try {
            unpack(source_->database->read([&] { return fetch(chunk, column); }), values);
            // A live run's last chunk may have grown since, and even between two columns.
            if (chunk + 1 == chunks_ && lastRows_ < values.size()) {
                values.resize(lastRows_);
            }
        } catch (const std::invalid_argument& fault) {
            throw DamagedChunk(fmt::format("The workspace {} is damaged in chunk {} of '{}': {}.",
                                           path, chunk, info_.name, fault.what()));
        }
    }

private:
    /// Ids are never given again, so a track that is gone is not mistaken for its successor.
    void refuseIfReplaced() const {
        SQLite::Statement track(*source_->database, "SELECT 1 FROM tracks WHERE id = ?");
        track.bind(1, id_);
        if (!track.executeStep()) {
            throw RunChanged(fmt::format("Another program replaced or deleted the samples of '{}' "
                                         "while they were being read. Try again.",
                                         info_.name));
        }
    }

    PackedColumn fetch(std::size_t chunk, std::size_t column) const {
        SQLite::Statement& select = source_->select;
        select.tryReset();
        select.bind(1, id_);
        select.bind(2, sqlInteger(chunk));
        select.bind(3, sqlInteger(column));
        try {
            if (!select.executeStep()) {
                refuseIfReplaced();
                throw std::invalid_argument("it is missing");
            }
        } catch (const SQLite::Exception& error) {
            if (error.getErrorCode() == SQLITE_CORRUPT) {
                throw std::invalid_argument("a page of the file is malformed");
            }
            throw;
        }
        PackedColumn packed{.rows = static_cast<std::size_t>(select.getColumn(0).getInt64())};
        packed.bytes.resize(packedSizeLimit(std::min(packed.rows, chunkRows)));
        const SQLite::Column data = select.getColumn(1);
        const void* blob = data.getBlob();
        const std::size_t size =
            ZSTD_decompressDCtx(decompressor(), packed.bytes.data(), packed.bytes.size(), blob,
                                static_cast<std::size_t>(data.getBytes()));
        // The checksum does not cover it, and columns of a chunk must be equally long.
        const bool rowsAgree = select.getColumn(0).getInt64() == select.getColumn(2).getInt64();
        // A statement left open would hold its snapshot, and keep the log from being emptied.
        select.reset();
        if (ZSTD_isError(size) != 0) {
            throw std::invalid_argument(ZSTD_getErrorName(size));
        }
        if (packed.rows > chunkRows || !rowsAgree) {
            throw std::invalid_argument("its number of rows is wrong");
        }
        packed.bytes.resize(size);
        return packed;
    }

    std::shared_ptr<ChunkSource> source_;
    std::int64_t id_;
    TrackInfo info_;
    std::int64_t rows_;
    std::size_t chunks_;
    std::size_t lastRows_;
};

/// `lastRows` is SQL for the rows of a track's last chunk.
Tracks selectTracks(const std::shared_ptr<Database>& database, RunId run,
                    const std::optional<std::string>& name, std::string_view lastRows) {
    const auto source = std::make_shared<ChunkSource>(database);
    SQLite::Statement select(
        *database, fmt::format("SELECT *, ({}) AS last_rows FROM tracks WHERE run_id = ?1 AND (?2 "
                               "IS NULL OR json_extract(info, '$.name') = ?2) ORDER BY position",
                               lastRows));
    select.bind(1, number(run));
    bindValue(select, 2, name);
    Tracks tracks;
    while (select.executeStep()) {
        tracks.push_back(std::make_shared<StoredTrack>(source, select));
    }
    return tracks;
}

} // namespace

Tracks loadTracks(const std::shared_ptr<Database>& database, RunId run,
                  const std::optional<std::string>& name) {
    try {
        return selectTracks(database, run, name,
                            "SELECT max(row_count) FROM chunks WHERE track_id = id AND "
                            "chunk_index = chunk_count - 1");
    } catch (const SQLite::Exception& error) {
        if (error.getErrorCode() != SQLITE_CORRUPT) {
            throw;
        }
        // A damaged last chunk is named when it is read, and must not cost the others.
        return selectTracks(database, run, name, std::to_string(chunkRows));
    }
}

TrackStorer::TrackStorer(SQLite::Database& database)
    : database_(database),
      findTrack_(database,
                 "SELECT id, row_count, chunk_count FROM tracks WHERE run_id = ? AND position = ?"),
      writeTrack_(database, "INSERT INTO tracks (run_id, position, info, row_count, chunk_count) "
                            "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (run_id, position) "
                            "DO UPDATE SET info = ?3, row_count = ?4, chunk_count = ?5"),
      insertColumn_(database, "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)"),
      compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      compressed_(ZSTD_compressBound(packedSizeLimit(chunkRows))) {
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, compressionLevel);
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
}

void TrackStorer::store(RunId run, std::size_t position, const TrackReader& track,
                        const Progress& progress) {
    findTrack_.bind(1, number(run));
    findTrack_.bind(2, sqlInteger(position));
    std::optional<std::int64_t> known;
    std::size_t firstNew = 0;
    if (findTrack_.executeStep()) {
        known = findTrack_.getColumn(0).getInt64();
        firstNew = static_cast<std::size_t>(findTrack_.getColumn(2).getInt64());
        // The last chunk is written again as it fills, so a run never needs compacting.
        firstNew -=
            firstNew > 0 && findTrack_.getColumn(1).getInt64() != track.rowCount() ? 1U : 0U;
    }
    findTrack_.reset();
    execute(writeTrack_, number(run), sqlInteger(position), jsonText(toJson(track.info())),
            track.rowCount(), sqlInteger(track.chunkCount()));
    const std::int64_t id = known.value_or(database_.getLastInsertRowid());

    for (std::size_t chunk = firstNew; chunk < track.chunkCount(); ++chunk) {
        progress.report(chunk, track.chunkCount());
        for (std::size_t column = 0; column < track.info().columns.size(); ++column) {
            storeColumn(id, chunk, column, track.packed(chunk, column));
        }
    }
}

void TrackStorer::storeColumn(std::int64_t trackId, std::size_t chunk, std::size_t column,
                              const PackedColumn& packed) {
    const std::size_t size =
        ZSTD_compress2(compressor_.get(), compressed_.data(), compressed_.size(),
                       packed.bytes.data(), packed.bytes.size());
    if (ZSTD_isError(size) != 0) {
        throw SystemError(fmt::format("Cannot compress samples: {}.", ZSTD_getErrorName(size)));
    }
    const auto bound = [&](std::int64_t value) {
        return packed.extent.empty() ? std::nullopt : std::optional(value);
    };
    execute(insertColumn_, trackId, sqlInteger(chunk), sqlInteger(column), sqlInteger(packed.rows),
            bound(packed.extent.min), bound(packed.extent.max), Blob(compressed_.data(), size));
}

} // namespace takt

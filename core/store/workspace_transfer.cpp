// Whole runs, and their figures, from one workspace to another.
#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "core/model/text.h"
#include "core/model/tracks/track.h"
#include "core/store/row_copier.h"
#include "core/store/workspace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

/// False, with its changes taken back, if `work` met damage.
bool unlessDamaged(Database& to, const std::function<void()>& work) {
    to.exec("SAVEPOINT part");
    try {
        work();
    } catch (const DamagedWorkspace&) {
        to.exec("ROLLBACK TO part; RELEASE part");
        return false;
    }
    to.exec("RELEASE part");
    return true;
}

struct Identity {
    RunId id;
    std::string uid;
    std::string name;
    bool ended = false;
};

template <typename Value>
std::optional<Identity> identityWhere(Database& database, const char* column, const Value& value) {
    return database.read([&]() -> std::optional<Identity> {
        SQLite::Statement row(
            database, fmt::format("SELECT id, uid, name, ended FROM runs WHERE {} = ?", column));
        row.bind(1, value);
        if (!row.executeStep()) {
            return std::nullopt;
        }
        return Identity{RunId{row.getColumn(0).getInt64()}, row.getColumn(1).getString(),
                        row.getColumn(2).getString(), row.getColumn(3).getInt() != 0};
    });
}

std::int64_t storedRowsOf(Database& database, RunId run) {
    return database.read([&] {
        SQLite::Statement sum(database, "SELECT sum(chunks.row_count) FROM tracks JOIN chunks ON "
                                        "track_id = id WHERE run_id = ? AND column_index = 0");
        sum.bind(1, number(run));
        sum.executeStep();
        return sum.getColumn(0).getInt64();
    });
}

/// Copies one run. Throws DamagedWorkspace if its own row, its measurements or its list of tracks
/// cannot be read.
class RunCopier {
public:
    RunCopier(Database& from, Database& to, RunId theirs, bool keepsPayloads,
              const Progress& progress)
        : from_(from), to_(to), theirs_(number(theirs)), keepsPayloads_(keepsPayloads),
          progress_(progress) {}

    /// What else of it could not be read.
    const std::vector<std::string>& losses() const { return losses_; }

    RunId add(bool keepId) {
        RowCopier(from_, to_, "runs", "id")
            .copy(theirs_, keepId ? std::optional(theirs_) : std::nullopt);
        ours_ = to_.getLastInsertRowid();
        if (!copyIfSound("tags")) {
            losses_.emplace_back("its tags");
        }
        copyResults();
        if (!losses_.empty()) {
            // So that a sound copy can take its place.
            execute(to_, "UPDATE runs SET ended = 0 WHERE id = ?", ours_);
            const Notice lacking = note(
                "salvaged",
                fmt::format("It was saved from a damaged workspace, without {}. Its statistics are "
                            "those of the whole run. Import a sound copy to get the rest.",
                            fmt::join(losses_, " and ")));
            execute(to_,
                    "UPDATE runs SET notices = json_insert(notices, '$[#]', json(?)) WHERE id = ? "
                    "AND json_valid(notices)",
                    jsonText(toJson(Notices{lacking})[0]), ours_);
        }
        return RunId{ours_};
    }

    /// The part keeps its id, for saved figures, and the labels that the user may have given it.
    void complete(RunId part) {
        ours_ = number(part);
        SQLite::Statement whole(
            from_,
            "SELECT state, frames, setup, notices, unmeasured, ended FROM runs WHERE id = ?");
        whole.bind(1, theirs_);
        from_.read([&] { return whole.executeStep(); });
        SQLite::Statement update(to_,
                                 "UPDATE runs SET state = ?, frames = ?, setup = ?, notices = ?, "
                                 "unmeasured = ?, ended = ?, revision = revision + 1 WHERE id = ?");
        for (int index = 0; index < whole.getColumnCount(); ++index) {
            bindColumn(update, index + 1, whole.getColumn(index));
        }
        update.bind(whole.getColumnCount() + 1, ours_);
        update.exec();
        for (const char* table : {"tracks", "measurements", "outlines", "spikes", "sources"}) {
            execute(to_, fmt::format("DELETE FROM {} WHERE run_id = ?", table), ours_);
        }
        copyResults();
        if (!losses_.empty()) {
            throw DamagedWorkspace(from_.path(), "a sound part does not give way to it");
        }
    }

private:
    bool copyIfSound(const char* table) {
        return unlessDamaged(to_,
                             [&] { RowCopier(from_, to_, table, "run_id").copy(theirs_, ours_); });
    }

    /// Payloads that are left out are never written, so no free page can hold them.
    void copySpikes() {
        SQLite::Statement row(from_, "SELECT position, spike FROM spikes WHERE run_id = ?");
        SQLite::Statement insert(to_, "INSERT INTO spikes VALUES (?, ?, ?)");
        row.bind(1, theirs_);
        while (from_.read([&] { return row.executeStep(); })) {
            Spike spike = from_.readJson(spikeFromJson, row.getColumn(1));
            spike.payloads.resize(keepsPayloads_ ? spike.payloads.size() : 0);
            execute(insert, ours_, row.getColumn(0).getInt64(), jsonText(toJson(spike)));
        }
    }

    void copyResults() {
        RowCopier(from_, to_, "measurements", "run_id").copy(theirs_, ours_);
        if (!unlessDamaged(to_, [&] { copySpikes(); })) {
            losses_.emplace_back("its spikes");
        }
        // No one would miss these.
        copyIfSound("outlines");
        copyIfSound("sources");
        const double all = from_.read([&] {
            SQLite::Statement sum(from_, "SELECT sum(row_count) FROM tracks WHERE run_id = ?");
            sum.bind(1, theirs_);
            sum.executeStep();
            return sum.getColumn(0).getDouble();
        });
        RowCopier whole(from_, to_, "chunks", "track_id");
        std::int64_t lost = 0;
        double done = 0;
        RowCopier(from_, to_, "tracks", "run_id")
            .copy(theirs_, ours_, [&](SQLite::Statement& track) {
                const std::int64_t theirs = track.getColumn("id").getInt64();
                const std::int64_t ours = to_.getLastInsertRowid();
                const auto report = [&](SQLite::Statement& chunk) {
                    done += chunk.getColumn("column_index").getInt() == 0
                                ? chunk.getColumn("row_count").getDouble()
                                : 0;
                    progress_.report(std::min(done, all), all);
                };
                try {
                    whole.copy(theirs, ours, report);
                } catch (const DamagedWorkspace&) {
                    lost += copyOneByOne(theirs, ours);
                }
            });
        if (lost > 0) {
            losses_.push_back(formatCount(lost, "chunk") + " of its samples");
        }
    }

    /// Returns how many chunks of the track could not be read.
    std::int64_t copyOneByOne(std::int64_t theirs, std::int64_t ours) {
        execute(to_, "DELETE FROM chunks WHERE track_id = ?", ours);
        SQLite::Statement shape(
            to_, "SELECT min(chunk_count, ?), CASE WHEN json_valid(info) THEN "
                 "json_array_length(info, '$.columns') END FROM tracks WHERE id = ?");
        // The count may be damaged too.
        constexpr std::int64_t mostChunks = 1 << 20;
        bindAll(shape, mostChunks, ours);
        shape.executeStep();
        RowCopier one(from_, to_, "chunks", "track_id", "chunk_index = ?2 AND column_index = ?3");
        std::int64_t lost = 0;
        for (std::int64_t chunk = 0; chunk < shape.getColumn(0).getInt64(); ++chunk) {
            progress_.throwIfCancelled();
            const auto copyColumns = [&] {
                for (std::int64_t column = 0; column < shape.getColumn(1).getInt64(); ++column) {
                    one.narrowTo(chunk, column);
                    one.copy(theirs, ours);
                }
            };
            lost += unlessDamaged(to_, copyColumns) ? 0 : 1;
        }
        return lost;
    }

    Database& from_;
    Database& to_;
    std::int64_t theirs_;
    std::int64_t ours_ = 0;
    bool keepsPayloads_;
    const Progress& progress_;
    std::vector<std::string> losses_;
};

/// Under a name of its own, unless it is there already. Empty if it is.
std::optional<SavedFigure> placed(SavedFigure figure, const std::vector<SavedFigure>& others) {
    const std::string name = figure.name;
    for (int copy = 2;; ++copy) {
        const auto namesake = std::ranges::find(others, figure.name, &SavedFigure::name);
        if (namesake == others.end()) {
            return figure;
        }
        if (namesake->runs == figure.runs && namesake->options == figure.options) {
            return std::nullopt;
        }
        figure.name = fmt::format("{} ({})", name, copy);
    }
}

} // namespace

Transfer Workspace::takeRuns(const Workspace& source, std::span<const RunId> ids,
                             const Taking& taking, const Progress& progress) {
    Database& from = *source.database_;
    Transfer transfer;
    std::map<RunId, RunId> ours;
    std::vector<std::int64_t> unread;
    write([&] {
        const Snapshot snapshot(from);
        for (std::size_t index = 0; index < ids.size(); ++index) {
            const auto take = [&] {
                takeRun(from, ids[index], taking, progress.step(index, ids.size()), transfer);
            };
            if (unlessDamaged(*database_, take)) {
                ours[ids[index]] = transfer.arrivals.back().id;
            } else {
                unread.push_back(number(ids[index]));
            }
        }
        if (!unlessDamaged(*database_, [&] { takeFigures(source, ours); })) {
            transfer.damage.push_back(fmt::format(
                "The saved figures of {} are damaged, and were left out.", from.path()));
        }
    });
    if (!unread.empty()) {
        constexpr std::size_t mostNamed = 10;
        transfer.damage.push_back(fmt::format(
            "{} is damaged. Left out {} that could not be read, with any saved figures. The ids "
            "there were: {}{}.",
            from.path(), formatCount(std::ssize(unread), "run"),
            fmt::join(std::span(unread).first(std::min(unread.size(), mostNamed)), ", "),
            unread.size() > mostNamed ? fmt::format(" and {} more", unread.size() - mostNamed)
                                      : ""));
    }
    return transfer;
}

void Workspace::takeRun(Database& from, RunId id, const Taking& taking, const Progress& progress,
                        Transfer& transfer) {
    progress.report(0, 1);
    const std::optional<Identity> theirs = identityWhere(from, "id", number(id));
    if (!theirs) {
        throw DamagedWorkspace(from.path(), "it lacks a run");
    }
    const std::optional<Identity> ours = identityWhere(*database_, "uid", theirs->uid);
    RunCopier copier(from, *database_, id, taking.keepsPayloads, progress);
    Arrival arrival{ours ? ours->id : copier.add(taking.keepsIds),
                    ours ? Arrival::Kind::present : Arrival::Kind::added};
    if (ours && !ours->ended &&
        (theirs->ended || storedRowsOf(from, id) > storedRowsOf(*database_, ours->id))) {
        if (isLive(ours->id)) {
            throw InputError(fmt::format("Run {} is still being made. Wait until it has ended.",
                                         number(ours->id)));
        }
        copier.complete(ours->id);
        arrival.kind = Arrival::Kind::completed;
    }
    execute(*database_, "UPDATE runs SET deletion = NULL WHERE id = ?", number(arrival.id));
    transfer.arrivals.push_back(arrival);
    if (!copier.losses().empty()) {
        transfer.damage.push_back(
            fmt::format("Run {} of {}, '{}', is damaged, and was taken without {}.", number(id),
                        from.path(), theirs->name, fmt::join(copier.losses(), " and ")));
    }
}

void Workspace::takeFigures(const Workspace& source, const std::map<RunId, RunId>& ours) {
    for (SavedFigure figure : source.figures()) {
        if (!std::ranges::all_of(figure.runs,
                                 [&](const auto& each) { return ours.contains(each.first); })) {
            continue;
        }
        for (auto& each : figure.runs) {
            each.first = ours.at(each.first);
        }
        if (const std::optional<SavedFigure> own = placed(std::move(figure), figures())) {
            storeFigure(*own);
        }
    }
}

std::vector<RunId> Workspace::runIds() const {
    // Where the highest id is unknown, so many in a row that cannot be read end the search.
    constexpr std::int64_t mostUnknown = 10'000;
    std::optional<std::int64_t> highest;
    try {
        highest = database_->read([&] {
            return database_
                ->execAndGet("SELECT (SELECT seq FROM main.sqlite_sequence WHERE name = 'runs')")
                .getInt64();
        });
    } catch (const DamagedWorkspace&) {
        highest.reset();
    }
    std::vector<RunId> ids;
    std::int64_t last = 0;
    const auto readOn = [&] {
        SQLite::Statement row(*database_,
                              "SELECT id, deletion IS NULL FROM runs WHERE id > ? ORDER BY id");
        for (row.bind(1, last); row.executeStep();) {
            last = std::max(last, row.getColumn(0).getInt64());
            if (row.getColumn(1).getInt() != 0) {
                ids.push_back(RunId{row.getColumn(0).getInt64()});
            }
        }
        return ids;
    };
    for (std::int64_t faults = 0; faults < mostUnknown && (!highest || last < *highest); ++faults) {
        try {
            return database_->read(readOn);
        } catch (const DamagedWorkspace&) {
            ++last;
            if (highest) {
                ids.push_back(RunId{last});
            }
        }
    }
    return ids;
}

} // namespace takt

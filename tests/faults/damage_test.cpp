#include "tests/faults/support/fault_lab.h"

#include <random>
#include <set>

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

struct Damaged : Stocked {
    /// Run 2 is like the first: 10,001 frames, in three chunks.
    Damaged() { json({"import", capture, "--name", "hurt"}); }

    void sql(const std::string& statements) const {
        SQLite::Database(workspace(), SQLite::OPEN_READWRITE).exec(statements);
    }
    static constexpr const char* middleChunk =
        " WHERE track_id = 2 AND chunk_index = 1 AND column_index = ";

    void flipBit(std::size_t bit) const {
        SQLite::Database database(workspace(), SQLite::OPEN_READWRITE);
        std::string data =
            database.execAndGet(std::string("SELECT data FROM chunks") + middleChunk + "0")
                .getString();
        char& byte = data[bit / 8 % data.size()];
        byte = static_cast<char>(byte ^ (1 << bit % 8));
        SQLite::Statement update(database,
                                 std::string("UPDATE chunks SET data = ?") + middleChunk + "0");
        update.bind(1, data.data(), static_cast<int>(data.size()));
        update.exec();
    }

    /// The lines of its samples, and the warnings.
    std::pair<std::set<std::string>, std::string> exported() const {
        const Finished finished = run({"export", "hurt", "-o", path("hurt.csv")});
        REQUIRE(finished.status == 0);
        std::set<std::string> samples;
        std::istringstream lines(readFile(path("hurt.csv")));
        for (std::string line; std::getline(lines, line);) {
            // Without the frame's number, which counts those that are left.
            samples.insert(line.substr(0, line.find(',')) + line.substr(line.rfind(',')));
        }
        return {samples, finished.err};
    }
};

} // namespace

TEST_CASE_METHOD(Damaged, "a flipped bit in a chunk is named, and the other chunks open") {
    const auto whole = exported().first;
    std::mt19937 random(9); // NOLINT(bugprone-random-generator-seed): the same bits each time
    int named = 0;
    for (int round = 0; round < 16; ++round) {
        const std::size_t bit = random();
        CAPTURE(bit);
        flipBit(bit);
        const auto [samples, warnings] = exported();
        // zstd has a few bits that mean nothing.
        if (samples != whole) {
            ++named;
            CHECK_THAT(warnings, contains("Run 2, 'hurt', is damaged in chunk 1 of 'UDP") &&
                                     contains("Left out 4,096 rows"));
            CHECK(samples.size() == whole.size() - 4096);
            CHECK(std::ranges::includes(whole, samples));
        }
        flipBit(bit);
    }
    CHECK(named > 12);
    checkWorkspace();
}

TEST_CASE_METHOD(Damaged, "a chunk that is missing or has the wrong length is named in a figure") {
    sql(GENERATE(std::string("DELETE FROM chunks") + middleChunk + "0",
                 std::string("UPDATE chunks SET row_count = 7") + middleChunk + "1"));
    const std::string before = readFile(workspace());
    const Finished plotted = run({"plot", "1", "hurt", "--kind", "time", "-o", path("both.svg")});
    CHECK(plotted.status == 0);
    CHECK_THAT(plotted.err, contains("damaged in chunk 1"));
    CHECK_THAT(readFile(path("both.svg")), contains("hurt (partial)"));
    CHECK_THAT(run({"report", "1", "hurt", "-o", path("r.html")}).err, contains("in chunk 1"));
    CHECK_THAT(readFile(path("r.html")), contains("is damaged in chunk 1"));
    CHECK((readFile(workspace()) == before));
}

TEST_CASE_METHOD(Damaged, "a zeroed page is named, even if it has a run's last chunk") {
    std::vector<std::size_t> pages;
    std::size_t pageBytes = 0;
    {
        SQLite::Database database(workspace());
        pageBytes = database.execAndGet("PRAGMA page_size").getUInt();
        SQLite::Statement leaves(
            database, "SELECT pageno FROM dbstat WHERE name = 'chunks' AND pagetype = 'leaf'");
        while (leaves.executeStep()) {
            pages.push_back(leaves.getColumn(0).getUInt());
        }
    }
    // The last of them has the second run's last chunk.
    std::string bytes = readFile(workspace());
    bytes.replace((pages.at(pages.size() - 1) - 1) * pageBytes, pageBytes, pageBytes, '\0');
    writeFile(workspace(), bytes);
    const Finished finished = run({"export", "hurt", "-o", path("hurt.csv")});
    CHECK_THAT(finished.err, contains("Run 2, 'hurt', is damaged in") && contains("chunk 2"));
}

TEST_CASE_METHOD(Damaged, "an impossible description of a track or a measurement is named") {
    const auto [change, words] = GENERATE(
        std::pair("UPDATE tracks SET info = json_set(info, '$.counter.step', 0)", "is damaged"),
        std::pair("UPDATE tracks SET info = json_set(info, '$.counter.step', 1e64)",
                  "a whole number"),
        std::pair("UPDATE measurements SET recipe = json_set(recipe, '$.track', 9)",
                  "lost a track"));
    sql(std::string(change) + " WHERE run_id = 2");
    const Finished finished = run({"export", "hurt", "-o", path("hurt.csv")});
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, contains(words));
    CHECK(run({"export", "1", "-o", path("sound.csv")}).status == 0);
}

TEST_CASE_METHOD(Damaged, "one damaged run does not hide the others") {
    const std::string damage = GENERATE(
        "UPDATE runs SET setup = '{' WHERE id = 2", "UPDATE runs SET state = 'x' WHERE id = 2",
        "UPDATE measurements SET summary = '[' WHERE run_id = 2",
        "UPDATE measurements SET analysis_version = 0 WHERE run_id = 2; "
        "UPDATE chunks SET data = x'00' WHERE track_id = 2",
        "UPDATE runs SET state = 'running' WHERE id = 2; "
        "UPDATE tracks SET info = '' WHERE id = 2");
    CAPTURE(damage);
    sql(damage);
    const Json runs = json({"list"})["runs"];
    REQUIRE(runs.size() == 2);
    CHECK(json({"show", "1"})["measurements"][0]["stats_ns"]["range"] == 55);
    const Finished shown = run({"show", "hurt"});
    CHECK_THAT(shown.err, contains("damaged"));
    CHECK(run({"delete", "hurt"}).status == 0);
    checkWorkspace();
}

TEST_CASE_METHOD(Damaged, "a run that can be read only in part is a doubt, and is never written") {
    const std::string damage = GENERATE(
        "UPDATE runs SET setup = '{', notes = 'Kept' WHERE id = 2",
        "UPDATE runs SET limits = '7' WHERE id = 2", "UPDATE runs SET notices = '{}' WHERE id = 2",
        "INSERT INTO measurements SELECT run_id, 1, 'New', 'novelty', interface, protocol, recipe, "
        "analysis_version, summary, role, notices FROM measurements WHERE run_id = 2");
    CAPTURE(damage);
    sql(damage + "; UPDATE measurements SET analysis_version = 0 WHERE run_id = 2");
    const std::string before = rowsOfRun(workspace(), 2);
    const Finished adjusted = run({"adjust", "hurt", "--warm-up", "1s"});
    CHECK(adjusted.status == 2);
    CHECK_THAT(adjusted.err, contains("only a part of it could be read"));
    const Finished checked = run({"check", "hurt", "--limit", "max<=1s"});
    CHECK(checked.status == 4);
    CHECK_THAT(checked.err, contains("The limits were not stored"));
    // Labels stand by themselves.
    json({"rename", "hurt", "other"});
    json({"rename", "other", "hurt"});
    CHECK((rowsOfRun(workspace(), 2) == before));

    const Takt other;
    other.json({"import", workspace()});
    CHECK((rowsOfRun(other.workspace(), 2) == before));
}

TEST_CASE_METHOD(Stocked,
                 "a later format or another database is refused untouched, even after a crash") {
    const std::string other = path("other.db");
    const bool later = GENERATE(true, false);
    const std::string mode = GENERATE("WAL", "DELETE");
    CAPTURE(later, mode);
    if (later) {
        fs::copy_file(workspace(), other);
    }
    // Copied while it is open, which is how its program's death would leave it.
    SQLite::Database database(other, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    database.exec("PRAGMA journal_mode = " + mode +
                  "; PRAGMA user_version = 999; "
                  "CREATE TABLE theirs (x); PRAGMA cache_size = 1; BEGIN; "
                  "INSERT INTO theirs VALUES (zeroblob(100000))");
    const std::string log = mode == "WAL" ? "-wal" : "-journal";
    const auto files = [&](const std::string& name) {
        return readFile(name) + readFile(name + log);
    };
    writeFile(workspace(), readFile(other));
    writeFile(workspace() + log, readFile(other + log));
    const std::string before = files(workspace());

    for (const Words& words : {Words{"list"}, {"import", capture}, {"delete", "1"}, {"example"}}) {
        const Finished refused = run(words);
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err,
                   contains(later ? "Use a newer Taktlab" : "another program's database"));
    }
    CHECK((files(workspace()) == before));
}

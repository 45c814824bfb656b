// Emulated and generated files of format 1, which every later version must open. The numbers are
// those that the version which made them gave.
#include "tests/faults/support/fault_lab.h"

#include <fcntl.h>
#include <unistd.h>

#include <future>

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

struct Format1 : Takt {
    Format1() { writeFile(workspace(), readFile(format1File("workspace.taktlab"))); }

    static Json statistics(const Json& run) {
        const Json& all = run.at("measurements").at(0).at("stats_ns");
        return {run.at("state"), all.at("count"), all.at("min"), all.at("p99"), all.at("max")};
    }
    const Json recorded{"complete", 199, -396'436, 13'788, 395'908};
};

/// Each of its runs is named after the one fault that its file had.
struct Warned : Takt {
    Warned() { writeFile(workspace(), readFile(format1File("warnings.taktlab"))); }

    void sql(const std::string& statements) const {
        SQLite::Database(workspace(), SQLite::OPEN_READWRITE).exec(statements);
    }
    /// Without measuring any run again.
    void migrate() const { json({"figures"}); }
    /// "code:effect|" for each notice that the SQL selects.
    std::string notices(const std::string& select) const {
        return query(workspace(), "SELECT json_extract(value, '$.code') || ':' || json_extract("
                                  "value, '$.effect') FROM json_each((" +
                                      select + "))");
    }
    std::string streams(const std::string& run, const std::string& key) const {
        return query(workspace(), "SELECT json_extract(info, '$." + key +
                                      "') FROM tracks JOIN runs "
                                      "ON runs.id = run_id WHERE name = '" +
                                      run + "' ORDER BY position");
    }
};

} // namespace

TEST_CASE_METHOD(Format1,
                 "a workspace of format 1 opens with its samples, labels, bin and figure") {
    const Json etf = json({"show", "etf"});
    CHECK(statistics(etf) == Json{"complete", 4199, -10'672, 3536, 10'684});
    CHECK(etf["origin"] == "emulated");
    CHECK(etf["notes"] == "A note");
    CHECK(etf["tags"]["place"] == "試験");
    CHECK(etf["setup"]["delta_ns"] == "150000");
    CHECK(etf["streams"][0]["fates"]["on_wire"] == 4200);
    CHECK(statistics(json({"show", "echo"})) == Json{"complete", 150, 153'812, 168'780, 168'780});
    CHECK(statistics(json({"show", "recording"})) == recorded);
    CHECK(statistics(json({"show", "killed"})) == Json{"partial", 1973, -126'948, 27'304, 126'936});
    CHECK(statistics(json({"show", "watched"})) == Json{"partial", 1008, -36'320, 5092, 36'052});

    json({"export", "etf", "-o", path("etf.csv")});
    CHECK_THAT(readFile(path("etf.csv")), contains("\n1798369593648875064,2,2160,") &&
                                              contains("\n1798369597846872688,4200,-224,"));
    json({"adjust", "echo", "--reset"});
    CHECK(json({"show", "echo"})["measurements"][0]["stats_ns"]["count"] == 200);
    json({"plot", "--figure", "Figure", "-o", path("figure.svg")});
    CHECK_THAT(readFile(path("figure.svg")), contains("etf (emulated"));
    json({"delete", "--undo"});
    CHECK(statistics(json({"show", "binned"})) == recorded);
    CHECK(integrityOf(workspace()) == "ok|");
}

TEST_CASE_METHOD(Format1, "limits and figures follow a measurement of format 1 to its new name") {
    SQLite::Database(workspace(), SQLite::OPEN_READWRITE).exec(R"sql(
UPDATE runs SET limits = '[{"text": "max<=1ms", "measurement": "Request''s way"}]' WHERE id = 2;
UPDATE figures SET runs = '[[2, "Round trip between kernel stamps"]]')sql");
    CHECK(json({"show", "echo"})["verdict"]["judged"] == Json{"Forward delay"});
    CHECK(json({"plot", "--figure", "Figure", "-o",
                path("figure.svg")})["runs"][0]["measurement"]["name"] ==
          "Round trip between kernel timestamps");
}

TEST_CASE_METHOD(Format1, "a run of format 1 takes its place in its campaign from its tags, once") {
    const Json tags = json({"show", "etf"})["tags"];
    json({"tag", "etf", "plan=another", "--remove", "campaign"});
    CHECK(query(workspace(),
                "SELECT setup ->> '$.campaign.plan', setup ->> '$.campaign.started', setup ->> "
                "'$.campaign.coordinates.configuration' FROM runs WHERE id = 1") ==
          tags["plan"].get<std::string>() + "|" + tags["campaign"].get<std::string>() + "|etf|");
    CHECK(json({"show", "etf"})["setup"]["place_in_plan"] == "1");
}

TEST_CASE_METHOD(Format1, "a probe's recording of format 1 is read") {
    json({"import", format1File("recording.takt"), "--name", "again"});
    CHECK(statistics(json({"show", "again"})) == recorded);
}

TEST_CASE_METHOD(Format1, "a migrated workspace has the tables of a new one") {
    const Takt fresh;
    fresh.json({"import", format1File("recording.takt")});
    json({"list"});
    query(workspace(), "DROP TABLE format_1_text");
    for (const char* sql :
         {"SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2",
          "SELECT m.name, k.* FROM sqlite_master m, pragma_foreign_key_list(m.name) k ORDER BY 1",
          "SELECT name, sql LIKE '%AUTOINCREMENT%' FROM sqlite_master ORDER BY 1"}) {
        CHECK(query(workspace(), sql) == query(fresh.workspace(), sql));
    }
}

TEST_CASE_METHOD(Format1, "a read-only workspace of format 1 opens whole, and stays as it is") {
    SKIP_UNLESS(runProgram("unshare", {"--user", "true"}).status == 0, noPrivateNetwork);
    const Format1 writable;
    fs::permissions(workspace(), fs::perms::owner_read);
    // Without root's right to ignore permissions.
    const auto asUser = [&](const Words& words) {
        return runProgram("unshare", Words{"--user", programPath("takt")} + words +
                                         Words{"--workspace", workspace()});
    };
    for (const char* name : {"etf", "echo", "recording", "killed"}) {
        CHECK(Json::parse(asUser({"show", name, "--json"}).out) == writable.json({"show", name}));
    }
    CHECK(statistics(Json::parse(asUser({"show", "watched", "--json"}).out)) ==
          statistics(writable.json({"show", "watched"})));
    CHECK(asUser({"plot", "--figure", "Figure", "-o", path("figure.svg")}).status == 0);
    CHECK_THAT(asUser({"rename", "1", "x"}).err, contains("is read-only"));
    CHECK((readFile(workspace()) == readFile(format1File("workspace.taktlab"))));
}

TEST_CASE_METHOD(Format1, "a workspace that an older Taktlab is using is read, and not migrated") {
    std::optional<SQLite::Database> older;
    const int locks = open((workspace() + "-lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    const bool inRun = GENERATE(true, false);
    if (inRun) {
        const struct flock run {
            .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 5, .l_len = 1
        };
        REQUIRE(fcntl(locks, F_OFD_SETLK, &run) == 0);
    } else {
        // As between two runs of a campaign.
        older.emplace(workspace(), SQLite::OPEN_READWRITE).exec("SELECT * FROM runs");
    }
    CHECK(json({"show", "killed"})["state"] == (inRun ? "running" : "partial"));
    const Finished refused = run({"rename", "1", "x"});
    CHECK(refused.status == 3);
    CHECK_THAT(refused.err, contains("an older Taktlab"));
    CHECK(query(workspace(), "PRAGMA user_version") == "1|");
    close(locks);
    older.reset();
    json({"rename", "1", "x"});
}

TEST_CASE_METHOD(Format1, "programs that start together on format 1 can all write") {
    std::array<std::future<Finished>, 4> writers;
    for (int key = 0; auto& writer : writers) {
        writer = std::async(std::launch::async, [this, tag = std::to_string(++key) + "=x"] {
            return run({"tag", "recording", tag});
        });
    }
    for (auto& writer : writers) {
        CHECK(writer.get().err.empty());
    }
    CHECK(json({"show", "recording"})["tags"].size() == 4);
}

TEST_CASE_METHOD(Format1, "the runs of a workspace of format 1 are imported, once each") {
    const Takt other;
    CHECK(other.json({"import", workspace(), "--tag", "from=old"})["runs"].size() == 5);
    CHECK((readFile(workspace()) == readFile(format1File("workspace.taktlab"))));
    json({"list"});
    other.json({"import", workspace()});
    CHECK(other.json({"list"})["runs"].size() == 5);
    for (const char* name : {"etf", "echo", "killed", "watched"}) {
        CHECK(other.json({"show", name})["measurements"] == json({"show", name})["measurements"]);
    }
    const Json etf = other.json({"show", "etf"});
    CHECK(etf["notes"] == "A note");
    CHECK(etf["tags"]["place"] == "試験");
    CHECK(etf["tags"]["from"] == "old");
}

TEST_CASE_METHOD(Warned, "a run of format 1 keeps its doubts each time that it is measured again") {
    for (int round = 0; round < 2; ++round) {
        for (const auto& [name, code] : {std::pair("restart", "restart"),
                                         {"cut", "cut_file"},
                                         {"minus", "negative_round_trip"},
                                         {"swapped", "clocks_differ"}}) {
            CAPTURE(round, name);
            CHECK(run({"check", name, "--limit", "max<=1s"}).status == 4);
            CHECK_THAT(json({"show", name}).dump(), contains(std::string("\"code\":\"") + code));
        }
        CHECK(run({"check", "sound", "--limit", "max<=1s"}).status == 0);
        sql("UPDATE measurements SET analysis_version = 0");
    }
    CHECK(json({"show", "halved"})["measurements"][0]["lost"] == 199);
}

TEST_CASE_METHOD(Warned, "each old warning gets its code, and stands where it will last") {
    sql(R"sql(
UPDATE runs SET state = 'failed', setup = '{"place_in_plan": "1"}', warnings = json_array(
    'talker: the link was cut.', 'talker: ptp4l lost its lock during the run.', 'Something else.')
WHERE name = 'sound';
UPDATE measurements SET summary = json_set(summary, '$.warnings', json_array(
    'Its clock stepped back 1 time.', 'Something else.')) WHERE run_id IN (1, 4);
UPDATE runs SET setup = '{"samples_dropped": "long ago"}' WHERE id = 4)sql");
    migrate();
    CHECK(notices("SELECT notices FROM runs WHERE id = 1") ==
          "device_failed:doubt|lock_lost:note|older:note|");
    const std::string ofSummary = "SELECT json_extract(summary, '$.notices') FROM measurements ";
    const std::string own = "SELECT notices FROM measurements ";
    CHECK(notices(ofSummary + "WHERE run_id = 1") == "clock_stepped:doubt|");
    CHECK(notices(own + "WHERE run_id = 1") == "older:note|");
    CHECK(notices(own + "WHERE run_id = 4") == "clock_stepped:doubt|older:note|");
    CHECK(notices(own + "WHERE run_id = 7") == "negative_round_trip:doubt|");
}

TEST_CASE_METHOD(Warned, "old streams get their roles, declared periods and capture's span") {
    migrate();
    // SoC, PRes, PROFINET, EtherCAT and LLDP.
    CHECK(streams("plant", "stream.role") == "cyclic|cyclic|cyclic|cyclic|service|");
    CHECK(streams("plant", "stream.marks_cycle") == "1|0|0|1|0|");
    CHECK(streams("plant", "stream.frame_per_cycle") == "1|1|1|1|0|");
    CHECK(streams("plant", "stream.declared_period_ns") == "2000000.0||2000000.0|||");
    CHECK_THAT(streams("plant", "stream.capture_end_ns"),
               contains("|1798156800398150100|1798156800398150100|"));
    CHECK(streams("unsorted", "stream.sorted") == "1|");
    CHECK(streams("sound", "stream.sorted") == "0|");
    CHECK(streams("halved", "counter.step") == "1|");
}

TEST_CASE_METHOD(Warned, "the migration keeps what it cannot read, and the old runs' sources") {
    const std::string source = file("own.csv", "rtt_us\n1\n");
    sql("UPDATE runs SET setup = '{', warnings = 'x' WHERE id = 1; "
        "UPDATE measurements SET summary = '[' WHERE run_id = 2; "
        "UPDATE tracks SET info = '{\"stream\": {\"protocol\": 7}}' WHERE run_id = 3; "
        "UPDATE runs SET source = '" +
        source + " and 2 more' WHERE id = 4");
    CHECK(json({"list"})["runs"].size() == 8);
    CHECK(query(workspace(), "SELECT setup, notices FROM runs WHERE id = 1") == "{|x|");
    CHECK(query(workspace(), "SELECT summary FROM measurements WHERE run_id = 2") == "[|");
    CHECK(run({"export", "halved", "-o", source}).status == 2);
}

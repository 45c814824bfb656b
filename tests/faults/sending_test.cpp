// Runs that leave their workspace: for a colleague, as a copy, or out of a damaged file.
#include "tests/faults/support/fault_lab.h"
#include "tests/support/captures.h"

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

struct Sender : Stocked {
    Sender() {
        json({"import", capture, "--name", "second", "--tag", "kernel=6.1"});
        json({"import", capture, "--name", "third"});
    }

    Takt colleague;
    std::string sent = path("sent.taktlab");
};

Json withoutId(Json run) {
    run.erase("id");
    return run;
}

} // namespace

TEST_CASE_METHOD(Sender, "exported runs arrive whole and once, with their limits and figures") {
    json({"tag", "second", "--notes", "the cable was loose"});
    json({"check", "second", "--limit", "abs_max<=1us"});
    json({"plot", "second", "third", "--kind", "histogram", "--save", "both", "-o", path("a.svg")});
    json({"plot", "1", "second", "--save", "with the first", "-o", path("b.svg")});
    CHECK(json({"export", "second", "third", "-o", sent})["runs"].size() == 2);
    CHECK(integrityOf(sent) == "ok|");
    CHECK(std::ranges::none_of(fs::directory_iterator(path("")), [](const auto& each) {
        return each.path().filename().string().starts_with("sent.taktlab") &&
               each.path().extension() != ".taktlab";
    }));

    // The colleague's own run and figure take the ids and the name.
    colleague.json({"import", capture});
    colleague.json({"import", capture});
    colleague.json({"plot", "2", "--save", "both", "-o", colleague.path("own.svg")});
    for (int time = 0; time < 2; ++time) {
        colleague.json({"import", sent});
        CHECK(colleague.json({"list"})["runs"].size() == 4);
        CHECK(query(colleague.workspace(),
                    "SELECT name, json_extract(runs, '$[0][0]') FROM figures") ==
              "both|2|both (2)|3|");
    }
    CHECK(withoutId(colleague.json({"show", "second"})) == withoutId(json({"show", "second"})));
    CHECK(colleague.json({"show", "second"})["verdict"]["result"] == "pass");
    json({"export", "third", "-o", path("ours.csv")});
    colleague.json({"export", "third", "-o", path("theirs.csv")});
    CHECK((readFile(path("ours.csv")) == readFile(path("theirs.csv"))));
    checkWorkspace();
}

TEST_CASE_METHOD(Sender, "of two parts of a run that was cut off, the longer one is kept") {
    json({"import", file("long.pcap", pcapFile(narrowRecords(10'000))), "--name", "long"});
    query(workspace(), "UPDATE runs SET ended = 0");
    const std::string shorter = path("shorter.taktlab");
    for (const std::string& target : {sent, shorter}) {
        json({"export", "long", "-o", target});
    }
    query(shorter, "DELETE FROM chunks WHERE chunk_index = 2");
    query(shorter, "UPDATE tracks SET row_count = 8192, chunk_count = 2");
    for (const auto& [source, rows] :
         {std::pair(shorter, "8192|"), {sent, "10000|"}, {shorter, "10000|"}}) {
        colleague.json({"import", source});
        CHECK(query(colleague.workspace(), "SELECT row_count FROM tracks") == rows);
    }
    CHECK_THAT(colleague.run({"import", sent, "--period", "2ms"}).err,
               contains("taken as they are"));
}

TEST_CASE_METHOD(Sender, "an export replaces no file, and a later format is refused untouched") {
    json({"export", "1", "-o", sent});
    for (const std::string& target : {sent, workspace()}) {
        const Finished refused = run({"export", "2", "-o", target});
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err, contains("never replaced"));
    }
    query(sent, "PRAGMA user_version = 99");
    const std::string before = readFile(sent);
    const Finished later = colleague.run({"import", sent});
    CHECK(later.status == 2);
    CHECK_THAT(later.err, contains("format 99") && contains("newer Taktlab"));
    CHECK((readFile(sent) == before));
    CHECK_FALSE(fs::exists(colleague.workspace()));
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab, "a copy of a workspace in use has its runs under their ids") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    json({"import", capture, capture});
    json({"delete", "2"});
    Background takt =
        start({"run", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 5000")});
    awaitSaved(4, 500);
    const Takt copy;
    CHECK_THAT(run({"export", "--all", "-o", copy.workspace()}).err, contains("still being made"));
    CHECK(takt.finish().status == 0);
    CHECK(query(copy.workspace(), "SELECT id FROM runs ORDER BY id") == "1|3|4|");
    CHECK(copy.json({"show", "3"}) == json({"show", "3"}));
    const Json part = copy.json({"show", "4"});
    CHECK(part["state"] == "partial");
    CHECK(part["measurements"].at(0)["frames"] > 0);

    copy.json({"import", workspace()});
    CHECK(copy.json({"show", "4"}) == json({"show", "4"}));
}

TEST_CASE_METHOD(Sender, "whichever page of a workspace is lost, an import takes what is sound") {
    // Long enough to have pages of its own.
    json({"import", file("noisy.pcap", pcapFile(probeRecords(10'001, [](std::int64_t n) {
                             return n * n * n % 40'009;
                         })))});
    json({"export", "--all", "-o", sent});
    const std::string whole = readFile(sent);
    const Json statistics = json({"show", "1"})["measurements"];
    constexpr std::size_t pageBytes = 4096;
    const bool cut = GENERATE(false, true);
    int partly = 0;
    for (std::size_t at = pageBytes; at < whole.size(); at += cut ? pageBytes / 2 + 1 : pageBytes) {
        CAPTURE(cut, at);
        const std::string damaged =
            cut ? whole.substr(0, at) : std::string(whole).replace(at, pageBytes, pageBytes, '\0');
        writeFile(sent, damaged);
        const Takt fresh;
        const Finished finished = fresh.run({"import", sent, "--json"});
        INFO(finished.err);
        REQUIRE((readFile(sent) == damaged));
        if (finished.status != 0) {
            REQUIRE(finished.status == 2);
            continue;
        }
        REQUIRE(integrityOf(fresh.workspace()) == "ok|");
        const bool lacks = query(fresh.workspace(), "SELECT count(*) FROM chunks") !=
                           query(workspace(), "SELECT count(*) FROM chunks");
        REQUIRE((!lacks || finished.err.find("damaged") != std::string::npos));
        REQUIRE(fresh.json({"show", "1"})["measurements"] == statistics);
        if (lacks) {
            ++partly;
            const auto noted = [&] {
                return query(fresh.workspace(),
                             "SELECT count(*) FROM runs WHERE notices LIKE '%salvaged%'");
            };
            REQUIRE(
                (noted() != "0|" || finished.err.find("could not be read") != std::string::npos));
            // A sound copy makes it whole.
            fresh.json({"import", workspace()});
            REQUIRE(noted() == "0|");
            REQUIRE(query(fresh.workspace(), "SELECT count(*), sum(length(data)) FROM chunks") ==
                    query(workspace(), "SELECT count(*), sum(length(data)) FROM chunks"));
        }
    }
    CHECK(partly > 0);
}

TEST_CASE_METHOD(Stocked,
                 "the samples of every stream are one table, with counters and packet numbers") {
    Records records;
    for (std::int64_t n = 0; n < 5000; ++n) {
        const std::int64_t time = today + n * millisecond;
        if (n != 10) {
            records.push_back(
                {time + (n == 4500 ? 7000 : 0), udpFrame(7788, probePayload(1, 100 + n, time))});
        }
        records.push_back({time + 500'000, udpFrame(9, "no counter in this")});
    }
    json({"import", file("two.pcap", pcapFile(records)), "--origin", "generated"});
    json({"export", "two", "--every-stream", "-o", path("all.csv")});
    const std::string table = readFile(path("all.csv"));
    CHECK(table.starts_with(
        "run,stream,metric,origin,time_ns,frame,counter,packet,value_ns,left_out\n"));
    CHECK(std::ranges::count(table, '\n') == 1 + 4998 + 4999);
    CHECK_THAT(
        table,
        contains(":7788,period_deviation,generated,1798156804500007000,4500,4600,9000,7000,no\n") &&
            contains(":9,period_deviation,generated,1798156804500500000,4501,,9001,0,no\n"));
}

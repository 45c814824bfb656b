#include "tests/faults/support/fault_lab.h"

#include <csignal>
#include <random>
#include <set>
#include <thread>

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

std::mt19937 seeded() {
    return std::mt19937(9); // NOLINT(bugprone-random-generator-seed): the same moments each time
}

/// Goes from write to write in seeded strides, until the work is done before its turn comes.
int forSeededWrites(unsigned longestStride, const std::function<bool(int)>& killedAt) {
    std::mt19937 random = seeded();
    int kills = 0;
    for (int nth = 1;; nth += 1 + static_cast<int>(random() % longestStride), ++kills) {
        CAPTURE(nth);
        if (!killedAt(nth)) {
            WARN(kills << " kills");
            return kills;
        }
    }
}

} // namespace

TEST_CASE_METHOD(Stocked, "an import that is killed in any write is there whole or not at all") {
    const std::string before = readFile(workspace());
    const Json figures = json({"show", "1"})["measurements"];
    int whole = 0;
    const int kills = forSeededWrites(2, [&](int nth) {
        writeFile(workspace(), before);
        const bool killed = killedAtWrite(nth, taktWith({"import", capture, capture}));
        const std::size_t count = json({"list"})["runs"].size();
        CHECK((count == 3 || (count == 1 && killed)));
        if (count == 3) {
            whole += killed ? 1 : 0;
            CHECK(json({"show", "3"})["measurements"] == figures);
            CHECK(query(workspace(),
                        "SELECT count(DISTINCT format('%d %d %s', chunk_index, "
                        "column_index, hex(data))) * 3 = count(*) FROM chunks") == "1|");
        }
        checkWorkspace();
        return killed;
    });
    // Both before the commit and after it.
    CHECK(whole > 5);
    CHECK(kills - whole > 5);
}

TEST_CASE_METHOD(Stocked, "a workspace whose making is killed in any write can be used") {
    const int kills = forSeededWrites(4, [&](int nth) {
        fs::remove(workspace());
        const bool killed = killedAtWrite(nth, taktWith({"import", capture}));
        CHECK(json({"import", capture})["runs"].at(0).at("id").get<int>() <= 2);
        CHECK(integrityOf(workspace()) == "ok|");
        CHECK(query(workspace(), "PRAGMA journal_mode") +
                  query(workspace(), "PRAGMA auto_vacuum") ==
              "wal|2|");
        return killed;
    });
    CHECK(kills > 20);
}

TEST_CASE_METHOD(Stocked,
                 "a migration that is killed in any write leaves one format or the other") {
    const std::string before = readFile(format1File("workspace.taktlab"));
    // It opens the workspace, and measures no run again.
    const Words migrate = taktWith({"figures"});
    const auto content = [&] {
        return query(workspace(), "PRAGMA user_version") +
               query(workspace(), "SELECT sql FROM sqlite_master") + rowsOfRun(workspace(), 1) +
               integrityOf(workspace());
    };
    writeFile(workspace(), before);
    const std::string old = content();
    REQUIRE_FALSE(killedAtWrite(0, migrate));
    const std::string next = content();
    REQUIRE((old.starts_with("1|") && next.starts_with("2|") && next.ends_with("|ok|")));
    int undone = 0;
    const int kills = forSeededWrites(2, [&](int nth) {
        writeFile(workspace(), before);
        const bool killed = killedAtWrite(nth, migrate);
        const std::string found = content();
        // In brackets, so that a failure does not print them.
        CHECK((found == old || found == next));
        undone += found == old ? 1 : 0;
        CHECK_FALSE(killedAtWrite(0, migrate));
        CHECK((content() == next));
        return killed;
    });
    CHECK(undone > 5);
    CHECK(kills - undone > 5);
}

TEST_CASE_METHOD(FaultLab, "a run that is killed in any write is partial or complete") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string before = readFile(workspace());
    const std::string toml = tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 20");
    std::set<std::string> states;
    forSeededWrites(12, [&](int nth) {
        writeFile(workspace(), before);
        const bool killed = killedAtWrite(nth, taktWith({"run", toml}));
        checkDevice();
        const Json runs = json({"list"})["runs"];
        const std::string state = runs.size() > 1 ? runs[1]["state"] : "none";
        states.insert(state);
        CHECK((state != "complete" || json({"show", "2"})["measurements"][0]["frames"] == 20));
        checkWorkspace();
        return killed;
    });
    CHECK(states == std::set<std::string>{"none", "partial", "complete"});
}

TEST_CASE_METHOD(FaultLab, "a workbench that is killed while it sets up leaves nothing behind") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string toml =
        tunedPlan(std::string("kind = 'periodic'\nreceiver = 'here'\ncount = 60000") + load);
    std::mt19937 random = seeded();
    for (const char* step : {"connecting", "tuning", "Starting the load"}) {
        for (int round = 0; round < 8; ++round) {
            const std::chrono::microseconds delay(random() % 40'000);
            CAPTURE(step, delay.count());
            Background takt = start({"run", toml});
            awaitWords(takt, step);
            std::this_thread::sleep_for(delay);
            takt.signal(SIGKILL);
            takt.exitStatus();
            checkDevice();
            checkWorkspace();
        }
    }
}

TEST_CASE_METHOD(FaultLab, "a run that is killed keeps all but its last two seconds") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string toml =
        tunedPlan(std::string("kind = 'periodic'\nreceiver = 'here'\ncount = 60000") + load);
    std::mt19937 random = seeded();
    for (int id = 2; id < 5; ++id) {
        const std::int64_t before = framesOnLoopback();
        const auto moment = static_cast<std::int64_t>(random() % 1000) + std::int64_t{1000} * id;
        CAPTURE(moment);
        Background takt = start({"run", toml});
        waitUntil([&] { return framesOnLoopback() - before > moment; });
        CHECK(processWith("stress") > 0);
        takt.signal(SIGKILL);
        const std::int64_t sent = framesOnLoopback() - before;
        takt.exitStatus();
        checkDevice();
        checkCutRun(id, sent);
        CHECK(json({"show", std::to_string(id)})["measurements"][0]["lost"] == 0);
        checkWorkspace();
    }
}

TEST_CASE_METHOD(FaultLab, "a watch that is killed keeps all but its last two seconds") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background takt = start({"watch", "lo", "--period", "1ms", "--name", "cut", "--tag", "a=b"});
    awaitWords(takt, "Watching lo");
    std::int64_t sent = 0;
    {
        const Receiver sink = Receiver::udp();
        const BackgroundSend sender({"--udp", sink.address(), "--count", "60000"});
        waitUntil([] { return framesOnLoopback() > 5500; });
        CHECK(json({"show", "cut"})["state"] == "running");
        takt.signal(SIGKILL);
        sent = framesOnLoopback();
        takt.exitStatus();
    }
    // Whoever is killed while finishing it leaves that to the next.
    forSeededWrites(8, [&](int nth) { return killedAtWrite(nth, taktWith({"list"})); });
    checkCutRun(2, sent);
    const Json kept = json({"show", "cut"});
    CHECK(kept["tags"]["a"] == "b");
    CHECK(kept["measurements"][0]["lost"] == 0);
    CHECK(kept["measurements"][0]["period_inferred"] == false);
    json({"export", "cut", "-o", path("cut.csv")});
    CHECK(std::ranges::count(readFile(path("cut.csv")), '\n') == kept["measurements"][0]["frames"]);
    checkWorkspace();
}

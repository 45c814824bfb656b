#include "tests/faults/support/fault_lab.h"

#include <csignal>

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

struct Rescue : FaultLab {
    Background startRun() const {
        return start({"run", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 3000")});
    }

    /// Returns between two saves, once the run has been saved with some samples.
    void awaitSave() const {
        awaitSaved(2, 1);
        waitUntil([&] { return !fs::exists(workspace() + "-wal"); });
    }

    static std::string rescueFileIn(const std::string& errors) {
        const std::string lead = "with: takt import ";
        const std::size_t at = errors.rfind(lead);
        REQUIRE(at != std::string::npos);
        return errors.substr(at + lead.size(), errors.find(".taktlab", at) + 8 - at - lead.size());
    }

    /// Twice, and the workspace then has so many runs, of which the last is whole.
    void checkImport(const std::string& errors, std::size_t runs, int frames = 3000) const {
        const std::string rescued = rescueFileIn(errors);
        const std::string before = readFile(rescued);
        json({"import", rescued});
        CHECK_THAT(run({"import", rescued}).err, contains("is here already"));
        CHECK((readFile(rescued) == before));
        const Json all = json({"list"})["runs"];
        REQUIRE(all.size() == runs);
        const std::string id = all.back()["id"].dump();
        const Json whole = json({"show", id});
        CHECK(whole["state"] == "complete");
        CHECK(whole["measurements"].at(0)["frames"] == frames);
        json({"export", id, "-o", path("whole.csv")});
        CHECK(std::ranges::count(readFile(path("whole.csv")), '\n') == frames);
        CHECK(integrityOf(workspace()) == "ok|");
    }
};

} // namespace

TEST_CASE_METHOD(Rescue, "a run whose workspace stays locked is rescued, and completes its part") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background takt = startRun();
    awaitSave();
    Finished finished;
    {
        SQLite::Database other(workspace(), SQLite::OPEN_READWRITE, 60'000);
        other.exec("BEGIN IMMEDIATE");
        finished = takt.finish();
    }
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("Saving is blocked") && contains("keeps it locked"));
    checkDevice();
    CHECK(json({"show", "2"})["state"] == "partial");
    json({"tag", "2", "seen=yes"});
    checkImport(finished.err, 2);
    CHECK(json({"show", "2"})["tags"]["seen"] == "yes");
    checkWorkspace();
}

TEST_CASE_METHOD(Rescue, "a run that is locked out from start to end is saved when the lock goes") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    auto other = std::make_unique<SQLite::Database>(workspace(), SQLite::OPEN_READWRITE);
    other->exec("BEGIN IMMEDIATE");
    Background takt = startRun();
    awaitWords(takt, "Saving is blocked, and the run goes on");
    awaitWords(takt, "Meanwhile the run is safe in");
    other.reset();
    CHECK(takt.finish().status == 0);
    CHECK(json({"show", "2"})["measurements"][0]["frames"] == 3000);
    for (const fs::directory_entry& entry : fs::directory_iterator(path(""))) {
        CHECK_THAT(entry.path().filename(), !contains("rescued"));
    }
}

TEST_CASE_METHOD(Rescue, "a run whose workspace is moved, deleted or replaced is rescued") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string earlier = readFile(workspace());
    Background takt = startRun();
    awaitSave();
    const std::string fate = GENERATE("moved", "deleted", "replaced", "overwritten", "ruined");
    CAPTURE(fate);
    if (fate == "moved") {
        fs::rename(workspace(), path("moved"));
    } else if (fate == "deleted") {
        fs::remove(workspace());
    } else if (fate == "replaced") {
        fs::rename(file("copy", earlier), workspace());
    } else {
        writeFile(workspace(), fate == "ruined" ? std::string(200, 'x') : earlier);
    }
    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("Saving is blocked"));
    checkDevice();
    if (fate == "moved") {
        fs::rename(path("moved"), workspace());
    } else if (fate == "ruined") {
        CHECK(readFile(workspace()) == std::string(200, 'x'));
        fs::remove(workspace());
    }
    checkImport(finished.err, fate == "deleted" || fate == "ruined" ? 1 : 2);
}

TEST_CASE_METHOD(Rescue, "a watch goes on into a workspace that was away, and was opened there") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background takt = start({"watch", "lo", "--period", "1ms", "--filter", "udp"});
    awaitWords(takt, "Watching lo");
    const Receiver sink = Receiver::udp();
    BackgroundSend sender({"--udp", sink.address(), "--count", "3000"});
    awaitSave();
    fs::rename(workspace(), path("away"));
    awaitWords(takt, "Saving is blocked");
    CHECK_THAT(runProgram(programPath("takt"), {"list", "--workspace", path("away")}).out,
               contains("partial"));
    fs::rename(path("away"), workspace());
    awaitWords(takt, "Saving works again");
    CHECK(json({"show", "2"})["state"] == "running");
    sender.exitStatus();
    takt.signal(SIGINT);
    CHECK(takt.finish().status == 0);
    const Json whole = json({"show", "2"});
    CHECK(whole["state"] == "complete");
    CHECK(whole["measurements"][0]["frames"] == 3000);
    CHECK(whole["measurements"][0]["lost"] == 0);
    checkWorkspace();
}

TEST_CASE_METHOD(Rescue, "a watch whose folder is gone is rescued in the user's data folder") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    fs::create_directory(path("folder"));
    Background takt({programPath("takt"), "watch", "lo", "--period", "1ms", "--filter", "udp",
                     "--count", "300", "--workspace", path("folder/w.taktlab")});
    awaitWords(takt, "Watching lo");
    fs::rename(path("folder"), path("elsewhere"));
    const Receiver sink = Receiver::udp();
    const BackgroundSend sender({"--udp", sink.address(), "--count", "300"});
    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(rescueFileIn(finished.err), contains("/run/data/taktlab/rescued/"));
    checkImport(finished.err, 2, 300);
}

TEST_CASE_METHOD(Rescue, "a monitor that had to rescue a run goes on, and says so at its end") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background takt = start({"monitor", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = "
                                                  "3000\n[schedule]\nevery = '1h'")});
    awaitSave();
    fs::remove(workspace());
    awaitWords(takt, "Trying again");
    takt.signal(SIGINT);
    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("1 run had to go to a rescue file"));
    checkImport(finished.err, 1);
}

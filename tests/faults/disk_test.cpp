#include "tests/faults/support/fault_lab.h"

#include <sys/mount.h>

#include <csignal>
#include <fstream>
#include <map>

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

void fill(const std::string& path) {
    std::ofstream filler(path);
    const std::string page(4096, 'x');
    while (filler << page << std::flush) {
    }
}

/// The content of each, by its name.
std::map<std::string, std::string> filesIn(const std::string& folder) {
    std::map<std::string, std::string> all;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        all[entry.path().filename()] = readFile(entry.path());
    }
    return all;
}

bool hasOpen(pid_t process, const std::string& file) {
    std::error_code gone;
    return std::ranges::any_of(
        fs::directory_iterator("/proc/" + std::to_string(process) + "/fd", gone),
        [&](const fs::directory_entry& each) { return fs::equivalent(each, file, gone); });
}

} // namespace

TEST_CASE_METHOD(FaultLab, "a disk that fills ends the campaign, and its run is partial") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    mountSmallDisk();
    Background takt =
        start({"run", tunedPlan(std::string("kind = 'periodic'\nreceiver = 'here'\ncount = 60000\n"
                                            "[configurations.a]\n[configurations.b]") +
                                load)});
    waitUntil([] { return framesOnLoopback() > 3000; });
    fill(path("filler"));
    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("its disk is full") && contains("Run 2 has what was saved") &&
                                 contains("Not run: b") && contains("rescue file"));
    checkDevice();
    // Both before there is room again, and after.
    checkCutRun(2, framesOnLoopback());
    fs::remove(path("filler"));
    checkCutRun(2, framesOnLoopback());
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab, "a plan that a disk cannot hold is refused before anything starts") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string toml = tunedPlan("kind = 'periodic'\ncount = 10_000_000");
    const TempDir small;
    mountMemory(small.path(), "size=8m");
    const Finished spill =
        runProgram("env", Words{"TMPDIR=" + small.path().string()} + taktWith({"run", toml}));
    umount(small.path().c_str());
    CHECK(spill.status == 3);
    CHECK_THAT(spill.err, contains("MB for the spill file") && contains("has 8 MB free") &&
                              contains("TMPDIR") && !contains("connecting"));

    mountSmallDisk();
    const Finished own = run({"run", tunedPlan("kind = 'periodic'\ncount = 10_000_000")});
    CHECK(own.status == 3);
    CHECK_THAT(own.err, contains("MB for the workspace,") && !contains("connecting"));
    CHECK(json({"list"})["runs"].size() == 1);
    checkDevice();
}

TEST_CASE_METHOD(FaultLab, "a full disk under the spill file ends a run, which keeps what it had") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const TempDir small;
    mountMemory(small.path(), "size=128m");
    const std::string toml = file(
        "plan.toml",
        "name = 'long'\ndevices.here.local = true\n[test]\nkind = 'round-trip'\nclient = "
        "'here'\nserver = 'here'\naddress = '127.0.0.1:7788'\nperiod = '25us'\ncount = 2_000_000");
    Background takt(Words{"env", "TMPDIR=" + small.path().string()} + taktWith({"run", toml}));
    awaitWords(takt, "Running");
    fill(small / "filler");
    const Finished finished = takt.finish();
    umount(small.path().c_str());
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err,
               contains("Cannot write the spill file") && contains("its disk is full"));
    checkDevice();
    const Json kept = json({"show", "2"});
    CHECK(kept["state"] == "partial");
    CHECK(kept["frames"] > 100'000);
    CHECK(kept["measurements"].at(0)["frames"] == kept["frames"]);
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab, "a disk that fills ends a watch, and its run is partial") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    mountSmallDisk();
    Background takt = start({"watch", "lo", "--period", "1ms"});
    awaitWords(takt, "Watching lo");
    const Receiver sink = Receiver::udp();
    const BackgroundSend sender({"--udp", sink.address(), "--count", "60000"});
    waitUntil([] { return framesOnLoopback() > 3000; });
    fill(path("filler"));
    const std::int64_t sent = framesOnLoopback();
    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("its disk is full") && contains("Run 2 has what was saved"));
    checkCutRun(2, sent);
    fs::remove(path("filler"));
    checkCutRun(2, sent);
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab, "on a disk with any room short of enough, an import stores nothing") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    mountSmallDisk();
    fill(path("filler"));
    int refusals = 0;
    for (Finished finished; (finished = run({"import", capture})).status != 0; ++refusals) {
        CAPTURE(refusals);
        REQUIRE(finished.status == 3);
        CHECK_THAT(finished.err, contains("its disk is full"));
        CHECK(json({"list"})["runs"].size() == 1);
        fs::resize_file(path("filler"), fs::file_size(path("filler")) - 8192);
    }
    CHECK(refusals > 5);
    fs::remove(path("filler"));
    CHECK(json({"list"})["runs"].size() == 2);
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab, "a read-only workspace can be read, and no run is begun in it") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    mountSmallDisk();
    const std::string toml = tunedPlan("kind = 'periodic'\ncount = 20");
    const Json shown = json({"show", "1"});
    SECTION("its disk") {
        REQUIRE(mount(nullptr, path("").c_str(), nullptr, MS_REMOUNT | MS_RDONLY, nullptr) == 0);
    }
    SECTION("its folder") {
        fs::permissions(path(""), fs::perms::owner_read | fs::perms::owner_exec);
    }
    SECTION("the file") {
        fs::permissions(workspace(), fs::perms::owner_read);
    }
    // Without root's right to ignore permissions.
    const auto asUser = [&](const Words& words) {
        return runProgram("unshare", Words{"--user"} + taktWith(words));
    };
    const auto before = filesIn(path(""));
    CHECK(Json::parse(asUser({"show", "1", "--json"}).out) == shown);
    CHECK(asUser({"export", "1", "-o", "/run/samples.csv"}).status == 0);
    for (const Words& words : {Words{"run", toml},
                               {"watch", "lo"},
                               {"import", capture},
                               {"rename", "1", "x"},
                               {"delete", "1"}}) {
        const Finished refused = asUser(words);
        CHECK(refused.status == 3);
        CHECK_THAT(refused.err, contains("is read-only") && !contains("connecting"));
    }
    CHECK((filesIn(path("")) == before));
}

TEST_CASE_METHOD(FaultLab, "a killed run is read as partial from a disk that went read-only") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    mountSmallDisk();
    Background takt =
        start({"run", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 60000")});
    waitUntil([] { return framesOnLoopback() > 2500; });
    takt.signal(SIGKILL);
    const std::int64_t sent = framesOnLoopback();
    takt.exitStatus();
    checkDevice();
    REQUIRE(mount(nullptr, path("").c_str(), nullptr, MS_REMOUNT | MS_RDONLY, nullptr) == 0);
    checkCutRun(2, sent);
}

TEST_CASE_METHOD(FaultLab, "a run, a watch and imports all write to one workspace at once") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background watch = start({"watch", "lo", "--name", "watched", "--count", "3000", "--period",
                              "1ms", "--filter", "udp dst port 7788"});
    awaitWords(watch, "Watching lo");
    Background takt =
        start({"run", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 3000")});
    awaitWords(takt, "Running");
    std::size_t imports = 0;
    for (; framesOnLoopback() < 3000 && imports < 20; imports += 2) {
        Background other = start({"import", capture});
        json({"import", capture});
        CHECK(other.finish().status == 0);
        json({"tag", "watched", "round=" + std::to_string(imports)});
    }
    CHECK(takt.finish().status == 0);
    CHECK(watch.finish().status == 0);
    for (const char* name : {"trial", "watched"}) {
        const Json made = json({"show", name});
        CHECK(made["state"] == "complete");
        CHECK(made["measurements"].at(0)["frames"] == 3000);
    }
    CHECK(json({"show", "watched"})["tags"]["round"] == std::to_string(imports - 2));
    CHECK(json({"list"})["runs"].size() == 3 + imports);
    checkWorkspace();
    checkDevice();
}

TEST_CASE_METHOD(FaultLab, "a run goes on while another writer keeps the workspace locked") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background takt =
        start({"run", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 2500")});
    waitUntil([] { return framesOnLoopback() > 100; });
    {
        SQLite::Database other(workspace(), SQLite::OPEN_READWRITE, 60'000);
        other.exec("BEGIN IMMEDIATE");
        // The workbench stops the receiver only if it has not been held up.
        waitUntil([] { return runProgram("ss", {"-Hlun"}).out.empty(); });
        CHECK(json({"list"})["runs"][1]["state"] == "running");
    }
    CHECK(takt.finish().status == 0);
    CHECK(json({"show", "2"})["measurements"][0]["frames"] == 2500);
    checkWorkspace();
}

TEST_CASE_METHOD(Stocked, "on a network file system a workspace has no write-ahead log") {
    const auto remote = [&](const Words& words) {
        const fs::path library = binaryDir() / "tests/faults/libnetwork-disk.so";
        return runProgram("env", Words{"LD_PRELOAD=" + library.string(),
                                       "ASAN_OPTIONS=verify_asan_link_order=0"} +
                                     taktWith(words));
    };
    SECTION("one that is made there") {
        fs::remove(workspace());
        CHECK(remote({"import", capture}).status == 0);
    }
    SECTION("one that is brought there, once no one else has it open") {
        {
            SQLite::Database other(workspace(), SQLite::OPEN_READWRITE);
            other.exec("SELECT * FROM runs");
            CHECK_THAT(remote({"import", capture}).err, contains("network file system"));
        }
        CHECK(remote({"list"}).status == 0);
        checkWorkspace();
    }
    // Nor does the file server's own Taktlab give it one.
    json({"import", capture});
    CHECK(query(workspace(), "PRAGMA journal_mode") == "delete|");
}

TEST_CASE_METHOD(FaultLab, "a user who may only read sees another's run grow, and never damage") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    fs::permissions(workspace(), fs::perms::owner_read);
    Background takt =
        start({"run", tunedPlan("kind = 'periodic'\nreceiver = 'here'\ncount = 3000")});
    waitUntil([&] {
        // Without root's right to ignore permissions.
        const Finished listed = runProgram("unshare", Words{"--user"} + taktWith({"list"}));
        // Between a run's end and its analysis, there is a warning about that.
        REQUIRE_THAT(listed.err, Catch::Matchers::Equals("") || contains("not analysed yet"));
        return std::ranges::count(listed.out, '\n') > 2 &&
               listed.out.find("running") == std::string::npos;
    });
    CHECK(takt.finish().status == 0);
    CHECK(json({"show", "2"})["state"] == "complete");
}

TEST_CASE_METHOD(Stocked, "a user who may only read waits for a writer who makes the file longer") {
    SKIP_UNLESS(runProgram("unshare", {"--user", "true"}).status == 0, noPrivateNetwork);
    const std::string before = runProgram("env", taktWith({"list"})).out;
    std::optional<SQLite::Database> writer(std::in_place, workspace(), SQLite::OPEN_READWRITE);
    writer->exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    fs::permissions(workspace(), fs::perms::owner_read);
    Background reader(Words{"unshare", "--user"} + taktWith({"list"}));
    waitUntil([&] { return hasOpen(reader.pid(), workspace()); });
    writer->exec("CREATE TABLE more AS SELECT zeroblob(200000); DROP TABLE more; COMMIT");
    writer.reset();
    const Finished listed = reader.finish();
    CHECK(listed.err.empty());
    CHECK(listed.out == before);
}

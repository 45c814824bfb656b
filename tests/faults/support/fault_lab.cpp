#include "tests/faults/support/fault_lab.h"

#include "tests/support/captures.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <map>
#include <sstream>

namespace takt::test {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t framesInTwoSeconds = 2000;

/// All others in this network namespace, and so this test's, with their command lines.
std::map<pid_t, std::string> processes() {
    std::map<pid_t, std::string> all;
    const fs::path own = fs::read_symlink("/proc/self/ns/net");
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
        std::error_code gone;
        const auto pid =
            static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (pid > 0 && pid != getpid() && fs::read_symlink(entry.path() / "ns/net", gone) == own) {
            std::string& line = all[pid];
            std::getline(std::ifstream(entry.path() / "cmdline"), line);
            std::ranges::replace(line, '\0', ' ');
        }
    }
    return all;
}

} // namespace

Stocked::Stocked() : capture(file("earlier.pcap", pcapFile(narrowRecords(10'001)))) {
    json({"import", capture, "--origin", "generated"});
    earlier_ = rowsOfRun(workspace(), 1);
}

void Stocked::checkWorkspace() const {
    CHECK(integrityOf(workspace()) == "ok|");
    // In brackets, so that a failure does not print them.
    CHECK((rowsOfRun(workspace(), 1) == earlier_));
}

Words Stocked::taktWith(const Words& words) const {
    return Words{programPath("takt")} + words + Words{"--workspace", workspace()};
}

bool Stocked::killedAtWrite(int nth, const Words& command) {
    const fs::path killer = binaryDir() / "tests/faults/libkill-at-write.so";
    Background program(Words{"env", "LD_PRELOAD=" + killer.string(),
                             "ASAN_OPTIONS=verify_asan_link_order=0",
                             "KILL_AT_WRITE=" + std::to_string(nth)} +
                       command);
    const Finished finished = program.finish();
    if (finished.status != 0 && finished.status != 128 + SIGKILL) {
        throw std::runtime_error(finished.err);
    }
    return finished.status != 0;
}

FaultLab::FaultLab() : isPrivate(enterPrivateNetwork() && unshare(CLONE_NEWNS) == 0) {
    if (!isPrivate) {
        return;
    }
    // For the guard's journal and the uploaded probe.
    mountMemory("/run", "mode=755");
    setenv("TMPDIR", "/run", 1);
    // For rescue files.
    setenv("XDG_DATA_HOME", "/run/data", 1);
    makeVethPair();
    stateBefore = deviceState();
}

FaultLab::~FaultLab() {
    unsetenv("TMPDIR");
    unsetenv("XDG_DATA_HOME");
    if (mounted_) {
        umount2(path("").c_str(), MNT_DETACH);
    }
}

void FaultLab::mountMemory(const std::string& folder, const char* options) {
    if (mount("none", folder.c_str(), "tmpfs", 0, options) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot mount " + folder);
    }
}

void FaultLab::mountSmallDisk() {
    const std::string bytes = readFile(workspace());
    const std::string frames = readFile(capture);
    mountMemory(path(""), "size=8m");
    mounted_ = true;
    writeFile(workspace(), bytes);
    writeFile(capture, frames);
}

std::string FaultLab::tunedPlan(const std::string& test, const std::string& where) const {
    return file("plan.toml", "name = 'trial'\ndevices.here = { " + where + " }\ndevices.nic = { " +
                                 where + R"(, interface = "v0" }
        [tuning.nic]
        tbf = { rate = "10Mbit", burst = 4000 }
        commands = { run = "ip link set v0 mtu 1400", undo = "ip link set v0 mtu 1500" }
        [test]
        sender = "here"
        address = "127.0.0.1:7788"
        period = "1ms"
        )" + test);
}

void FaultLab::standIn(const std::string& program, const std::string& script) const {
    fs::create_directories(path("bin"));
    fs::permissions(file("bin/" + program, "#!/bin/sh\n" + script), fs::perms::owner_all);
    const char* rest = std::getenv("PATH");
    setenv("PATH", (path("bin") + ":" + (rest != nullptr ? rest : "")).c_str(), 1);
}

void FaultLab::awaitSaved(int id, int frames) const {
    const std::string sql = "SELECT frames >= " + std::to_string(frames) +
                            " FROM runs WHERE id = " + std::to_string(id);
    waitUntil([&] { return query(workspace(), sql) == "1|"; });
}

std::int64_t FaultLab::framesOnLoopback() {
    const std::string all = readFile("/proc/self/net/dev");
    std::istringstream counts(all.substr(all.find("lo:") + 3));
    std::int64_t bytes = 0;
    std::int64_t frames = 0;
    counts >> bytes >> frames;
    return frames;
}

pid_t FaultLab::processWith(const std::string& words) {
    for (const auto& [pid, line] : processes()) {
        // A guard's watcher has its command line.
        if (line.find(words) != std::string::npos && !line.starts_with("sh ") &&
            readFile("/proc/" + std::to_string(pid) + "/comm") != "takt-watcher\n") {
            return pid;
        }
    }
    throw std::runtime_error("no process runs " + words);
}

std::string FaultLab::deviceState() {
    return runProgram("sh", {"-c", "ip -oneline link show; tc qdisc show; "
                                   "ls -d /run/taktlab.* /run/taktlab/*.undo"})
        .out;
}

void FaultLab::checkDevice() const {
    waitUntil([] { return processes().empty(); });
    CHECK(deviceState() == stateBefore);
}

void FaultLab::checkCutRun(int id, std::int64_t sent) const {
    const Json kept = json({"show", std::to_string(id)});
    CHECK(kept["state"] == "partial");
    CHECK(kept["frames"] >= sent - framesInTwoSeconds);
    CHECK_THAT(kept["warnings"].dump(), !contains("damaged"));
    if (sent > framesInTwoSeconds) {
        CHECK(kept["measurements"].at(0)["frames"] >= sent - framesInTwoSeconds);
        CHECK(kept["measurements"].at(0)["duplicates"] == 0);
    }
}

} // namespace takt::test

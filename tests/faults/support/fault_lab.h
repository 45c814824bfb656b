#pragma once

#include "tests/lab/support/local_lab.h"
#include "tests/support/catch.h"
#include "tests/support/workspace_file.h"

namespace takt::test {

using Json = nlohmann::json;

inline std::string format1File(const std::string& name) {
    return sourceDir() / "tests/fixtures/format-1" / name;
}

/// A workspace with one earlier run, of a generated capture.
class Stocked : public LocalLab {
public:
    Stocked();

    /// The file is sound, and the earlier run is as it was.
    void checkWorkspace() const;
    /// Runs a program, and kills it in its nth change to a file. False if it ended before that.
    static bool killedAtWrite(int nth, const Words& command);
    Words taktWith(const Words& words) const;

    std::string capture;

private:
    std::string earlier_;
};

/// The same, on a device made of this test's own network and mount namespaces.
class FaultLab : public Stocked {
public:
    FaultLab();
    ~FaultLab();
    FaultLab(const FaultLab&) = delete;
    FaultLab& operator=(const FaultLab&) = delete;

    /// Frames each millisecond on loopback, with a qdisc and an MTU changed on v0. `test` goes on
    /// in [test], and `where` says where the device is.
    std::string tunedPlan(const std::string& test, const std::string& where = "local = true") const;
    /// For the end of a plan: a load that takes no CPU.
    static constexpr const char* load =
        "\n[loads.idle]\nstress = { on = 'here', options = '--vm 1 --vm-bytes 1M --vm-hang 0' }\n";

    /// Puts a script first on the PATH.
    void standIn(const std::string& program, const std::string& script) const;
    static void mountMemory(const std::string& folder, const char* options);
    /// Moves the workspace's folder to a small disk of its own.
    void mountSmallDisk();

    /// Waits until the run has been saved with at least so many frames.
    void awaitSaved(int id, int frames) const;
    /// As the kernel counts them, since the test began.
    static std::int64_t framesOnLoopback();
    /// The process of this device whose command line has these words. Throws if there is none.
    static pid_t processWith(const std::string& words);
    /// Its links, qdiscs, journals and uploaded probes.
    static std::string deviceState();
    /// Waits until nothing runs on the device, which must then be as it was.
    void checkDevice() const;
    /// The run is partial, and lacks at most two seconds of the frames that had been sent.
    void checkCutRun(int id, std::int64_t sent) const;

    bool isPrivate = false;
    std::string stateBefore;

private:
    bool mounted_ = false;
};

} // namespace takt::test

#pragma once

#include "tests/probes/support/probe.h"
#include "tests/support/takt.h"

#include <memory>

namespace takt::test {

/// The real `takt`, and the wall-clock guest's devices behind the real ssh. Tests that use it run
/// one at a time, and assert nothing about timing.
class SshLab : public Takt {
public:
    SshLab();

    /// Runs a shell command there, and returns its output. Throws if it fails.
    static std::string on(const std::string& host, const std::string& command);
    /// All that a run might change, on both devices.
    static std::string state() { return on("talker", "device-state"); }

    /// A plan of 100 frames from the talker to a receiver on the listener. `more` is TOML that goes
    /// on in [test].
    std::string plan(const std::string& more, const std::string& host = "talker",
                     const std::string& interface = "v0") const;
    /// A plan that ships with Taktlab, for the guest: software etf, no phc2sys, a capture on the
    /// veth peer, and a slow period.
    std::string shippedPlan(const std::string& name) const;
    /// The same, with other changes to its text. Throws if it lacks what one looks for.
    std::string changedPlan(const std::string& name,
                            const std::vector<std::pair<std::string, std::string>>& changes) const;

    /// The first run of a plan, as `takt show` prints it. Throws unless the status is as given.
    nlohmann::json runOf(const std::string& planPath, int status = 0) const;
    /// What a plan that must fail with status 3 says.
    std::string refusal(const std::string& planPath) const;
    /// Returns once its first run has saved some frames.
    std::unique_ptr<Background> start(const std::string& planPath) const;

    static constexpr const char* mqprio =
        R"(mqprio = { map = [2, 2, 1, 0, 2], queues = ["1@0", "1@1", "2@2"] })";
    static constexpr const char* etf = R"(etf = { queue = 0, delta = "4ms" })";
    static constexpr const char* launchTime = "launch_time = true\nmargin = \"15ms\"\n";
};

/// A change that the test itself makes on the talker, until the end of the scope.
class Meddling {
public:
    Meddling(const std::string& change, std::string undo) : undo_(std::move(undo)) {
        SshLab::on("talker", change);
    }
    ~Meddling();
    Meddling(const Meddling&) = delete;
    Meddling& operator=(const Meddling&) = delete;

private:
    std::string undo_;
};

/// The lines, after [tuning.talker].
std::string tuning(const Words& lines);

} // namespace takt::test

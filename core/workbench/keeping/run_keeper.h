#pragma once

#include "core/lab/run/listener.h"
#include "core/store/workspace.h"

namespace takt {

/// Keeps runs, one after another, while they are made. It has the workspace open only during a
/// save, so that each save reaches the file that then has the name, and leaves that file whole.
/// While saving is blocked the run goes on, and the listener is told. A run that cannot be saved
/// at its end goes to a rescue file, and the SystemError says where.
class RunKeeper final : public RunStore {
public:
    /// `create` is called for the first save, so that a plan that cannot start makes no file.
    RunKeeper(const std::string& path, std::function<Workspace(Workspace::Patience)> create,
              const lab::Listener& listener);

    void save(RunData& data) override;
    void finishWithNewTracks(RunData& data) override;

    const std::vector<std::string>& rescueFiles() const { return rescueFiles_; }

private:
    using Clock = std::chrono::steady_clock;

    /// Why a save failed.
    struct Failure {
        enum class Kind { busy, full, gone, other };

        Kind kind;
        std::string words;
    };

    std::optional<Failure> attempt(RunData& data, bool newTracks, Workspace::Patience patience);
    Workspace open(Workspace::Patience patience);
    void saveLive(RunData& data);
    void finish(RunData& data, bool newTracks);
    void saveOrRescue(RunData& data, bool newTracks);

    std::string path_;
    std::function<Workspace(Workspace::Patience)> create_;
    const lab::Listener& listener_;
    bool created_ = false;
    std::vector<std::string> rescueFiles_;

    RunClaim claim_;
    /// The run's latest, which it hands over only once.
    std::vector<Spike> spikes_;
    std::optional<Clock::time_point> blockedSince_;
    std::optional<Clock::time_point> lastTold_;
};

} // namespace takt

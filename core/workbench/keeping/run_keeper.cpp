#include "core/workbench/keeping/run_keeper.h"

#include "core/workbench/keeping/rescue.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

namespace takt {
namespace {

using namespace std::chrono_literals;

/// A live run must go on reading its probes.
constexpr auto livePatience = 100ms;
/// A lock that is held for less is another writer's ordinary turn.
constexpr auto usualTurn = 2s;
/// At a run's end, while its devices wait to be put back.
constexpr auto lastPatience = 20s;
constexpr auto reminderInterval = 60s;

} // namespace

RunKeeper::RunKeeper(const std::string& path, std::function<Workspace(Workspace::Patience)> create,
                     const lab::Listener& listener)
    : path_(std::filesystem::absolute(path).string()), create_(std::move(create)),
      listener_(listener) {}

void RunKeeper::save(RunData& data) {
    if (data.run.state == RunState::running) {
        saveLive(data);
    } else {
        finish(data, false);
    }
}

void RunKeeper::finishWithNewTracks(RunData& data) {
    finish(data, true);
}

Workspace RunKeeper::open(Workspace::Patience patience) {
    if (!created_) {
        Workspace made = create_(patience);
        created_ = true;
        return made;
    }
    std::optional<Workspace> workspace = Workspace::openExisting(path_, patience);
    if (!workspace) {
        throw WorkspaceGone(
            fmt::format("Cannot write to the workspace {}: it was moved or deleted.", path_));
    }
    return std::move(*workspace);
}

std::optional<RunKeeper::Failure> RunKeeper::attempt(RunData& data, bool newTracks,
                                                     Workspace::Patience patience) {
    try {
        open(patience).saveOwn(data, claim_, newTracks);
        return std::nullopt;
    } catch (const WorkspaceBusy& error) {
        return Failure{Failure::Kind::busy, error.what()};
    } catch (const DiskFull& error) {
        return Failure{Failure::Kind::full, error.what()};
    } catch (const WorkspaceGone& error) {
        // The lock goes by the name, and the next workspace of that name gives the same ids.
        claim_.lock.reset();
        return Failure{Failure::Kind::gone, error.what()};
    } catch (const std::runtime_error& error) {
        // Nothing has been measured yet, so it is as if the workspace were refused at the start.
        if (!created_ && !blockedSince_ && data.run.state == RunState::running) {
            throw;
        }
        return Failure{Failure::Kind::other, error.what()};
    }
}

void RunKeeper::saveLive(RunData& data) {
    const bool first = !data.run.id && !blockedSince_;
    const std::optional<Failure> failure = attempt(data, false, first ? usualTurn : livePatience);
    if (!failure) {
        if (!data.spikes.empty()) {
            spikes_ = std::exchange(data.spikes, {});
        }
        blockedSince_.reset();
        if (std::exchange(lastTold_, std::nullopt)) {
            listener_.step("Saving works again, and nothing was lost");
        }
        return;
    }
    if (failure->kind == Failure::Kind::full) {
        throw DiskFull(failure->words);
    }
    const Clock::time_point now = Clock::now();
    blockedSince_ = blockedSince_.value_or(now);
    const bool lasting =
        first || failure->kind != Failure::Kind::busy || now - *blockedSince_ >= usualTurn;
    if (lasting && (!lastTold_ || now - *lastTold_ >= reminderInterval)) {
        lastTold_ = now;
        listener_.step(fmt::format("Saving is blocked, and the run goes on in memory. {} If that "
                                   "lasts, the run goes to a rescue file at its end.",
                                   failure->words));
    }
}

void RunKeeper::finish(RunData& data, bool newTracks) {
    if (data.spikes.empty()) {
        data.spikes = std::move(spikes_);
    }
    const auto forgetRun = [this] {
        claim_ = {};
        spikes_.clear();
        blockedSince_.reset();
        lastTold_.reset();
    };
    try {
        saveOrRescue(data, newTracks);
    } catch (...) {
        forgetRun();
        throw;
    }
    if (!data.run.provenance.unanalysed) {
        forgetRun();
    }
}

void RunKeeper::saveOrRescue(RunData& data, bool newTracks) {
    std::optional<Failure> failure = attempt(data, newTracks, usualTurn);
    if (!failure) {
        return;
    }
    // Before any longer wait, during which the user may well end this process.
    const Rescue rescue = data.tracks.empty() ? Rescue() : writeRescueFile(data, claim_, path_);
    if (failure->kind == Failure::Kind::busy) {
        listener_.step(fmt::format(
            "Saving is blocked. {} Waiting for up to {} s.{}", failure->words, lastPatience.count(),
            rescue.file.empty() ? "" : " Meanwhile the run is safe in " + rescue.file));
        if (failure = attempt(data, newTracks, lastPatience); !failure) {
            std::error_code ignored;
            std::filesystem::remove(rescue.file, ignored);
            listener_.step("Saving works again, and nothing was lost");
            return;
        }
    }
    std::string words = failure->words;
    if (data.run.id &&
        (failure->kind == Failure::Kind::busy || failure->kind == Failure::Kind::full)) {
        words += fmt::format(" Run {} has what was saved until then.", number(*data.run.id));
    }
    if (!rescue.file.empty()) {
        rescueFiles_.push_back(rescue.file);
        words += " The whole run is in a rescue file. " + howToImport({&rescue.file, 1});
    } else if (!rescue.problem.empty()) {
        words += " No rescue file could be written either. " + rescue.problem;
    }
    throw SystemError(words);
}

} // namespace takt

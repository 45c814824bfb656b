#include "core/lab/tuning/tuner.h"

#include <fmt/format.h>

namespace takt::lab {
namespace {

constexpr std::chrono::minutes longestOwnCommand(10);

bool inForce(const Expectation& setting, const std::string& reading) {
    return setting.holds ? setting.holds(reading) : setting.wanted.value_or(reading) == reading;
}

} // namespace

std::string Tuner::sysfs(const std::string& file) const {
    return fmt::format("/sys/class/net/{}/{}", interface(), file);
}

void Tuner::undoLater(const Command& undo) {
    undoSteps_.insert(undoSteps_.begin(), undo.shown);
    if (!dryRun_) {
        device_.remember(undo.words);
    }
}

void Tuner::change(const Command& apply, const std::optional<Command>& undo,
                   const std::function<std::string(const std::string&)>& advise) {
    if (undo) {
        undoLater(*undo);
    }
    changes_.push_back(apply.shown);
    const CommandResult result = dryRun_ ? CommandResult{} : device_.attempt(apply.words);
    if (result.status != 0) {
        if (undo) {
            device_.forgetLastStep();
        }
        device_.fail(trimmed(Device::describeFailure(apply, result) + " " +
                             (advise ? advise(result.err) : "")));
    }
}

CommandResult Tuner::runOwn(const Command& command, const Progress& progress) {
    changes_.push_back(command.shown);
    GuardLink& link = device_.link();
    return dryRun_
               ? CommandResult{}
               : link.await(link.ask(TAKT_ASK_START, command.words), longestOwnCommand, progress);
}

std::optional<RequestId> Tuner::keepRunning(const Command& command) {
    changes_.push_back(command.shown + " &");
    return dryRun_ ? std::nullopt
                   : std::optional(device_.link().ask(TAKT_ASK_START, command.words));
}

void Tuner::write(const std::string& name, const std::string& path, const std::string& value) {
    const std::optional<std::string> old = device_.read(path);
    if (!old) {
        device_.fail(fmt::format("cannot set {}: there is no {}.", name, path));
    }
    if (*old != value) {
        change(Command::write(path, value), Command::write(path, *old));
    }
    expect({name, [this, path] { return device_.read(path).value_or("gone"); }, value});
}

void Tuner::readBefore(Settings& settings) const {
    for (const Expectation& setting : expected_) {
        if (setting.wanted && !setting.onlyWatched) {
            settings(device_.name(), setting.name).asked = setting.wanted;
        }
        if (!setting.lateWarning.empty()) {
            continue;
        }
        const std::string reading = setting.read();
        settings.set(device_.name(), setting.name, reading);
        if (!inForce(setting, reading)) {
            device_.fail(fmt::format("{} did not take effect: the plan asks for '{}', and it reads "
                                     "'{}'.",
                                     setting.name, setting.wanted.value_or(""), reading));
        }
    }
}

std::vector<std::string> Tuner::readAfter(Settings& settings, Notices& notices) const {
    std::vector<std::string> faults;
    for (const Expectation& setting : expected_) {
        const std::string reading = setting.read();
        Setting& stored = settings(device_.name(), setting.name);
        stored.after = reading;
        if (inForce(setting, reading)) {
            if (stored.changedTo()) {
                notices.push_back(
                    note("setting_changed",
                         fmt::format("{}: {} was '{}' before the run, and '{}' after it.",
                                     device_.name(), setting.name, stored.before.value_or(""),
                                     reading)));
            }
        } else if (setting.lateWarning.empty()) {
            faults.push_back(fmt::format("{}: {} changed during the run, from '{}' to '{}'.",
                                         device_.name(), setting.name, stored.before.value_or(""),
                                         reading));
        } else {
            notices.push_back(
                note("setting_changed", fmt::format("{}: {} is '{}'. {}", device_.name(),
                                                    setting.name, reading, setting.lateWarning)));
        }
    }
    return faults;
}

} // namespace takt::lab

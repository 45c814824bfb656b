#include "core/lab/run/observed_program.h"

#include <fmt/core.h>

#include <csignal>

namespace takt::lab {
namespace {

Words launchArguments(const ObservePlan& plan, const DevicePlan& device) {
    Words words = device.root ? Words{"launch"} : Words{"launch", "--leave-root"};
    for (const auto& [option, value] : {std::pair("--fifo", plan.fifo), {"--cpu", plan.cpu}}) {
        if (value) {
            words = words + Words{option, std::to_string(*value)};
        }
    }
    return words + Words{"--"} + plan.programWords();
}

} // namespace

ObservedProgram::ObservedProgram(Device& device, const ObservePlan& plan, const Setup& setup)
    : device_(device), plan_(plan),
      child_(device.link().ask(
          TAKT_ASK_START,
          setup.probeCommand(device.name(), launchArguments(plan, device.plan())))) {}

void ObservedProgram::poll() {
    constexpr std::size_t mostKeptBytes = 400;
    if (ended()) {
        return;
    }
    const News news = device_.link().take(child_);
    errors_ += news.err;
    keepEnd(errors_, mostKeptBytes);
    status_ = news.status;
    if (!ended() && stopped_ && Clock::now() - *stopped_ > device_.patience()) {
        device_.link().lose("it stopped answering");
    }
}

void ObservedProgram::stop() {
    if (!ended() && !stopped_) {
        stopped_ = Clock::now();
    }
    // Also for the workers that it may have left.
    device_.link().tell(TAKT_ASK_STOP, child_);
}

void ObservedProgram::conclude(Run& run) const {
    const int signal = status_.value_or(0) - CommandResult::signalled;
    if (stopped_ && signal == SIGKILL) {
        run.notices.push_back(note("program_killed",
                                   "The program did not end within 6 s of SIGTERM, so it was "
                                   "killed. Check what state it left its devices in."));
    } else if (endedByItself() && status_ != 0) {
        worsen(run, RunState::failed, "program_failed",
               signal > 0 ? fmt::format("The program was ended by signal {}.", signal)
                          : fmt::format("The program ended with status {}.", status_.value_or(0)));
    } else if (endedByItself() && plan_.duration) {
        worsen(run, RunState::partial, "program_ended",
               "The program ended before the run's duration was over. To watch it for as long as "
               "it runs, leave the duration out.");
    }
}

} // namespace takt::lab

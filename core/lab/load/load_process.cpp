#include "core/lab/load/load_process.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

constexpr std::size_t mostKeptBytes = 400;

} // namespace

LoadProcess::LoadProcess(Device& device, Words command)
    : device_(device), command_(std::move(command)),
      child_(device.link().ask(TAKT_ASK_START, command_)) {}

std::vector<std::string> LoadProcess::poll() {
    const News news = device_.link().take(child_);
    unfinished_ += news.out;
    std::vector<std::string> lines = takeWholeLines(unfinished_);
    keepEnd(unfinished_, mostKeptBytes);
    errors_ += news.err;
    keepEnd(errors_, mostKeptBytes);
    lastLine_ = lines.empty() ? lastLine_ : lines.back();
    if (news.status) {
        const std::string said = squeezed(errors_.empty() ? lastLine_ : errors_);
        device_.fail(
            fmt::format("the load `{}` ended before the run did, {}.{}", shellText(command_),
                        *news.status > CommandResult::signalled
                            ? fmt::format("by signal {}", *news.status - CommandResult::signalled)
                            : fmt::format("with status {}", *news.status),
                        said.empty() ? "" : " Its last words: " + said));
    }
    return lines;
}

} // namespace takt::lab

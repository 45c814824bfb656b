#include "core/lab/load/load_process.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

constexpr std::size_t mostKeptBytes = 400;
constexpr int signalled = 128;

void keepEnd(std::string& text) {
    text.erase(0, text.size() - std::min(text.size(), mostKeptBytes));
}

} // namespace

LoadProcess::LoadProcess(Device& device, Words command)
    : device_(device), command_(std::move(command)),
      child_(device.link().ask(TAKT_ASK_START, command_)) {}

std::vector<std::string> LoadProcess::poll() {
    const News news = device_.link().take(child_);
    unfinished_ += news.out;
    const std::size_t whole = unfinished_.rfind('\n') + 1;
    std::vector<std::string> lines = linesOf(unfinished_.substr(0, whole));
    unfinished_.erase(0, whole);
    keepEnd(unfinished_);
    errors_ += news.err;
    keepEnd(errors_);
    lastLine_ = lines.empty() ? lastLine_ : lines.back();
    if (news.status) {
        const std::string said = squeezed(errors_.empty() ? lastLine_ : errors_);
        device_.fail(fmt::format(
            "the load `{}` ended before the run did, {}.{}", shellText(command_),
            *news.status > signalled ? fmt::format("by signal {}", *news.status - signalled)
                                     : fmt::format("with status {}", *news.status),
            said.empty() ? "" : " Its last words: " + said));
    }
    return lines;
}

} // namespace takt::lab

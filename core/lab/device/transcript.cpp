#include "core/lab/device/transcript.h"

#include "core/model/private_text.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

constexpr std::size_t mostOutputBytes = 16'384;

} // namespace

void Transcript::hideCommandsOf(const Plan& plan) {
    const auto hide = [&](const std::optional<std::string>& text) {
        if (text) {
            hidden_.insert(Command::own(*text).words);
        }
    };
    for (const Cell& cell : plan.cells) {
        for (const auto& [device, tuning] : cell.tuning) {
            std::ranges::for_each(tuning.restoreQdisc, hide);
            for (const OwnCommand& command : tuning.commands) {
                if (!command.storeText) {
                    hide(command.run);
                    hide(command.undo);
                    hide(command.check);
                }
            }
        }
    }
}

std::size_t Transcript::begin(const std::string& device, takt_guard_request request,
                              const Words& words) {
    Entry entry{.hidden = hidden_.contains(words),
                .kernelCommandLine = words == Words{"cat", "/proc/cmdline"}};
    const std::string command =
        entry.hidden ? "# a command of the plan's own, " + commandRecord(words.back())
                     : squeezed(shellText(words));
    if (request == TAKT_ASK_START) {
        entry.heading = fmt::format("{}$ {}", device, command);
    } else if (request == TAKT_ASK_REMEMBER) {
        entry.heading = fmt::format("{}: to undo later: {}", device, command);
    } else {
        entry.heading = device + (request == TAKT_ASK_UNDO ? ": undoing" : ": that is not needed");
        // A guard quotes the step that failed, and does not know whose it was.
        entry.hidden = !hidden_.empty();
    }
    entries_.push_back(std::move(entry));
    return entries_.size() - 1;
}

void Transcript::add(std::size_t entry, const News& news) {
    Entry& own = entries_.at(entry);
    own.bytes += news.out.size() + news.err.size();
    own.status = news.status ? news.status : own.status;
    // Samples and captured frames are of no use here, and the frames may be anyone's.
    const bool binary = news.out.find('\0') != std::string::npos;
    own.binary = own.binary || binary;
    if (!own.hidden && own.output.size() < mostOutputBytes) {
        own.output += own.binary ? news.err : news.out + news.err;
    }
}

std::string Transcript::outputOf(const Entry& entry) {
    std::string text;
    const std::string output =
        entry.kernelCommandLine ? timingParameters(entry.output) : entry.output;
    for (const std::string& line : linesOf(output.substr(0, mostOutputBytes))) {
        // ethtool shows root the password for Wake-on-LAN.
        text += "    " + (line.starts_with("SecureOn") ? "SecureOn: left out" : singleLine(line)) +
                "\n";
    }
    if (entry.bytes > std::min(entry.output.size(), mostOutputBytes)) {
        text += fmt::format("    [{} in all, not all shown]\n",
                            formatCount(static_cast<std::int64_t>(entry.bytes), "byte"));
    }
    return entry.status.value_or(0) != 0 ? text + fmt::format("    [status {}]\n", *entry.status)
                                         : text;
}

std::string Transcript::text() const {
    std::string text;
    for (const Entry& entry : entries_) {
        text += singleLine(entry.heading) + "\n" + outputOf(entry);
    }
    return text;
}

} // namespace takt::lab

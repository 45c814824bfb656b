// Output whose rows of numbers are not samples, and which no option could make a table of samples.
#include "core/import/results/formats.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

struct UnreadText {
    /// The file's opening has both.
    std::string_view mark;
    std::string_view otherMark;
    const char* name;
    const char* instead;
};

constexpr const char* giveWakeups =
    "For wake-up latency, give the histogram of cyclictest or of rtla timerlat";
constexpr const char* giveCapture = "Give a capture of the frames";

constexpr std::array<UnreadText, 9> unreadTexts{{
    {"# RTLA timerlat", "histogram", "a histogram of rtla's without its Index",
     "Leave out its --no-header and --no-index"},
    {"# RTLA ", "histogram", "a histogram of rtla's noise", giveWakeups},
    {"Index ", " CPU-0", "a histogram of rtla's noise", giveWakeups},
    {"IRQ Timer Latency", "", "a summary of rtla's", giveWakeups},
    {"Operating System Noise", "CPU", "a summary of rtla's", giveWakeups},
    {"oslat V", "Core:", "a histogram of oslat's", giveWakeups},
    {"master offset ", " path delay ", "a log of linuxptp's without its times",
     "Give its whole lines, which start as ptp4l[12.345] or have ptp4l[PID]: [12.345]"},
    {"[ ID] Interval", "Transfer", "a report of iperf's", giveCapture},
    {"libsigrok", "", "a logic analyser's export", "Give a CSV with the times of one kind of edge"},
}};

} // namespace

void refuseUnreadText(const TextFile& file) {
    for (const UnreadText& each : unreadTexts) {
        if (file.mentions(each.mark) && file.mentions(each.otherMark)) {
            throw InputError(fmt::format("{} is {}, which is not read. {}.", file.path(), each.name,
                                         each.instead));
        }
    }
}

} // namespace takt

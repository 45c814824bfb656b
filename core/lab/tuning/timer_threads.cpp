#include "core/lab/campaign/kernel.h"
#include "core/lab/tuning/steps.h"

#include <fmt/ranges.h>

namespace takt::lab {
namespace {

// Of each thread with such a name: its pid, chrt's option for its policy, and its priority.
constexpr const char* list = R"sh(
    for comm in $(grep -ls "^$1/" /proc/[0-9]*/comm); do
        read -r line < "${comm%/comm}/stat" || continue
        set -- $line
        case ${41} in 1) policy=-f ;; 2) policy=-r ;; *) policy=-o ;; esac
        echo "$1 $policy ${40}"
    done)sh";
constexpr const char* apply =
    R"sh(while [ $# -gt 0 ]; do chrt "$2" -p "$3" "$1" || exit; shift 3; done)sh";

Command setting(const Words& threads) {
    Words shown;
    for (std::size_t at = 0; at + 2 < threads.size(); at += 3) {
        shown.push_back(shellText({"chrt", threads[at + 1], "-p", threads[at + 2], threads[at]}));
    }
    return {script(apply, threads), fmt::format("{}", fmt::join(shown, "; "))};
}

} // namespace

void setTimerPriority(Tuner& tuner, std::int64_t priority) {
    Device& device = tuner.device();
    if (!satisfies(device.run({"uname", "-r", "-v"}), {.realtime = true})) {
        tuner.expect(
            {"timer_priority", [] { return std::string("not needed without PREEMPT_RT"); }});
        return;
    }
    // Mainline Linux has ktimers only from 6.13 on.
    const char* name =
        device.attempt(script(list, {"ktimers"})).out.empty() ? "ksoftirqd" : "ktimers";
    const auto read = [&device, name] { return wordsOf(device.attempt(script(list, {name})).out); };
    const Words before = read();
    Words wanted = before;
    for (std::size_t at = 0; at + 2 < wanted.size(); at += 3) {
        wanted[at + 1] = "-f";
        wanted[at + 2] = std::to_string(priority);
    }
    if (wanted != before) {
        tuner.undoLater(setting(before));
        tuner.change(setting(wanted), std::nullopt);
    }
    const std::string asked = fmt::format("{} at {}", name, priority);
    tuner.expect({"timer_priority",
                  [=] {
                      return !wanted.empty() && read() == wanted
                                 ? asked
                                 : fmt::format("{} not at {}", name, priority);
                  },
                  asked});
}

} // namespace takt::lab

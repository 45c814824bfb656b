#include "core/network/event_words.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <array>
#include <map>

namespace takt {
namespace {

// Stored by their places.
constexpr std::array<std::string_view, 11> portStates{
    "NONE",   "INITIALIZING", "FAULTY",       "DISABLED", "LISTENING",   "PRE_MASTER",
    "MASTER", "PASSIVE",      "UNCALIBRATED", "SLAVE",    "GRAND_MASTER"};
constexpr std::int64_t faultyPort = 2;
constexpr std::int64_t slavePort = 9;
constexpr std::int64_t lockedServo = 2;

template <std::size_t count>
std::string_view wordAt(const std::array<std::string_view, count>& words, std::int64_t place) {
    return static_cast<std::size_t>(place) < count ? words.at(static_cast<std::size_t>(place))
                                                   : "unknown";
}

std::string slaveWords(const Reported& report) {
    return report.subject != missing ? fmt::format("slave 0x{:04x}", report.subject) : "a slave";
}

std::string statusCodeWords(const Reported& report) {
    static const std::map<std::int64_t, std::string_view> meanings{
        {0x11, "invalid state change"},
        {0x1A, "sync error"},
        {0x1B, "sync manager watchdog"},
        {0x1D, "invalid output configuration"},
        {0x1E, "invalid input configuration"},
        {0x2C, "fatal sync error"},
        {0x2D, "no sync"},
        {0x30, "invalid DC sync configuration"},
        {0x32, "PLL error"}};
    if (report.after == 0) {
        return slaveWords(report) + " clears its status code";
    }
    const auto meaning = meanings.find(report.after);
    return fmt::format("{} reports status code 0x{:04x}{}", slaveWords(report), report.after,
                       meaning != meanings.end() ? fmt::format(" ({})", meaning->second) : "");
}

std::string dataStatusWords(const Reported& report) {
    const auto bit = [&](int mask, const char* set, const char* clear) {
        return (report.after & mask) != 0 ? set : clear;
    };
    return fmt::format("its data status is 0x{:02x}: {}, {}, {}{}", report.after,
                       bit(0x01, "primary", "backup"), bit(0x04, "valid", "invalid"),
                       bit(0x10, "run", "stop"), bit(0x20, "", ", station problem"));
}

std::string grandmasterWords(const Reported& report) {
    const auto identity = [](std::int64_t clock) {
        return fmt::format("{:016x}", static_cast<std::uint64_t>(clock));
    };
    if (report.subject == 1) {
        return "it hears no better master, and takes its own clock";
    }
    return report.before == missing ? "the grandmaster is " + identity(report.after)
                                    : fmt::format("the grandmaster changes from {} to {}",
                                                  identity(report.before), identity(report.after));
}

using R = const Reported&;

struct KindTraits {
    EventKind kind;
    std::string_view key;
    std::string (*words)(R) = nullptr;
    bool (*isTrouble)(R) = [](R) { return true; };
};

const std::vector<KindTraits> kindTraits{
    {EventKind::start, "start"},
    {EventKind::stop, "stop"},
    {EventKind::loss, "loss"},
    {EventKind::gap, "gap"},
    {EventKind::pause, "pause"},
    {EventKind::restart, "restart"},
    {EventKind::reordered, "reordered"},
    {EventKind::load, "load"},
    {EventKind::workingCounter, "working_counter",
     [](R r) {
         if (r.before == missing) {
             return std::string("the working counter is 0 throughout, so no slave processes it");
         }
         return fmt::format("the working counter {} from {} to {}",
                            r.after < r.before ? "falls" : "rises", r.before, r.after);
     },
     [](R r) { return r.before == missing || r.after < r.before; }},
    {EventKind::statusCode, "status_code", statusCodeWords, [](R r) { return r.after != 0; }},
    {EventKind::noAnswer, "no_answer",
     [](R r) {
         return fmt::format("no answer comes from here on, to {}", formatCount(r.after, "request"));
     }},
    {EventKind::streamLimit, "stream_limit",
     [](R) {
         return std::string("there are too many streams: from here on, new ones are left out and "
                            "the load is not known");
     }},
    {EventKind::missedSync0, "missed_sync0",
     [](R r) {
         return fmt::format("{} has {} without a new frame", slaveWords(r),
                            formatCount(r.after, "SYNC0 pulse"));
     }},
    {EventKind::dataStatus, "data_status", dataStatusWords,
     [](R r) { return (r.after & 0x34) != 0x34; }},
    {EventKind::sampleSync, "sample_sync",
     [](R r) {
         return fmt::format("its smpSynch is {}: {}", r.after,
                            r.after == 0   ? "not synchronised"
                            : r.after == 2 ? "a global clock"
                                           : "a local clock");
     },
     [](R r) { return r.after == 0 || r.before == 2; }},
    {EventKind::grandmaster, "grandmaster", grandmasterWords,
     [](R r) { return r.before != missing; }},
    {EventKind::clockStep, "clock_step",
     [](R r) {
         return fmt::format("its clock steps {} by {}, against the capture's",
                            r.after < 0 ? "back" : "forward",
                            formatDuration(std::abs(static_cast<double>(r.after))));
     }},
    {EventKind::missingFollowUp, "missing_follow_up",
     [](R r) { return fmt::format("Sync {} has no Follow_Up", r.after); }},
    {EventKind::portState, "port_state",
     [](R r) {
         return fmt::format("port {} goes from {} to {}", r.subject, wordAt(portStates, r.before),
                            wordAt(portStates, r.after));
     },
     [](R r) { return r.after == faultyPort || r.before == slavePort; }},
    {EventKind::servoState, "servo_state",
     [](R r) {
         constexpr std::array<std::string_view, 4> states{"unlocked", "stepped", "locked",
                                                          "stable"};
         return fmt::format("the servo goes from {} to {}, at an offset of {}",
                            wordAt(states, r.before), wordAt(states, r.after),
                            formatDuration(static_cast<double>(r.subject)));
     },
     [](R r) { return r.before >= lockedServo && r.after < lockedServo; }},
    {EventKind::clockCheck, "clock_check",
     [](R) { return std::string("the clock jumped, or something else steers it"); }},
    {EventKind::sendTimestamp, "send_timestamp",
     [](R) { return std::string("a send timestamp did not come"); }}};

const KindTraits& traitsOfKind(EventKind kind) {
    return *std::ranges::find(kindTraits, kind, &KindTraits::kind);
}

} // namespace

std::string_view eventKey(EventKind kind) {
    return traitsOfKind(kind).key;
}

bool isKnownReport(EventKind kind) {
    return std::ranges::count(kindTraits, kind, &KindTraits::kind) > 0 &&
           traitsOfKind(kind).words != nullptr;
}

std::string reportWords(const Reported& report) {
    return traitsOfKind(report.kind).words(report);
}

bool isTrouble(const Reported& report) {
    return traitsOfKind(report.kind).isTrouble(report);
}

std::optional<std::int64_t> portStateNamed(std::string_view word) {
    const auto* const found = std::ranges::find(portStates, word);
    return found != portStates.end() ? std::optional(found - portStates.begin()) : std::nullopt;
}

} // namespace takt

// The logs of ptp4l, phc2sys and ts2phc, from a terminal, syslog or the journal.
#include "core/import/results/formats.h"
#include "core/model/event.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/event_words.h"

#include <fmt/core.h>

#include <charconv>

namespace takt {
namespace {

constexpr std::array<std::string_view, 3> daemonNames{"ptp4l", "phc2sys", "ts2phc"};
constexpr std::size_t mostServos = 256;
constexpr std::int64_t servoLocked = 2;

struct DaemonLine {
    /// With the tag that the user gave it, if any.
    std::string daemon;
    /// On CLOCK_MONOTONIC.
    Nanos time = 0;
    std::vector<std::string_view> words;
    /// If a journal gives it.
    std::optional<std::int64_t> process;
};

std::optional<Nanos> secondsIn(std::string_view bracketed) {
    const std::size_t end = bracketed.find(']');
    return bracketed.starts_with('[') && end != std::string_view::npos &&
                   has(bracketed.substr(0, end), ".")
               ? scaledNumber(bracketed.substr(1, end - 1), nanosPerSecond)
               : std::nullopt;
}

/// "ptp4l[12.345]: ...", or after a journal's own prefix "ptp4l[987]: [12.345] ...", or both.
std::optional<DaemonLine> daemonLineOf(std::string_view line) {
    const std::vector<std::string_view> words = wordsOf(line);
    std::string_view daemon;
    std::optional<std::int64_t> process;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string_view name = word->substr(0, word->find_first_of("[:"));
        const bool named = std::ranges::count(daemonNames, name) > 0;
        daemon = named ? name : daemon;
        if (named && !process && word->ends_with("]:") && word->size() > name.size() + 3) {
            process = wholeNumber(word->substr(name.size() + 1, word->size() - name.size() - 3));
        }
        const std::optional<Nanos> time =
            daemon.empty() ? std::nullopt : secondsIn(word->substr(named ? name.size() : 0));
        if (time >= 0) {
            DaemonLine found{std::string(daemon), *time, {word + 1, words.end()}, process};
            if (!found.words.empty() && found.words[0].starts_with('[')) {
                found.daemon += " " + singleLine(found.words[0].substr(0, 60));
                found.words.erase(found.words.begin());
            }
            return found;
        }
    }
    return std::nullopt;
}

/// "001b21.fffe.123456"
std::int64_t clockIdentityOf(std::string_view text) {
    std::string digits(text);
    std::erase(digits, '.');
    std::uint64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    return static_cast<std::int64_t>(value);
}

class DaemonLog {
public:
    void add(const DaemonLine& line) {
        line_ = &line;
        // The machine has started again, and its clock from zero.
        if (line.time + nanosPerSecond < latest_ && line.time < latest_ / 2) {
            bootsAt_ = std::min(bootsAt_ + latest_ - line.time, largestNumber / 2);
            ++boots_;
        }
        latest_ = line.time;
        const std::vector<std::string_view>& words = line.words;
        const auto offset = std::ranges::find(words, "offset");
        if (words.end() - offset > 2 && offset[2].size() == 2 && offset[2][0] == 's') {
            addSample(static_cast<std::size_t>(offset - words.begin()));
        } else if (const auto rms = std::ranges::find(words, "rms"); rms != words.end()) {
            addSummary(static_cast<std::size_t>(rms - words.begin()));
        } else {
            addEvent();
        }
    }

    std::optional<RunData> finish(const TextFile& file, const ImportOptions& options) {
        if (servos_.empty() && reports_.empty()) {
            return std::nullopt;
        }
        RunData data = resultsRun("linuxptp", "the daemon's own log");
        for (const Servo& servo : servos_) {
            explain(servo, data.run);
            doubtSilence(servo, data.run);
        }
        if (mastersLost_ > 0) {
            data.run.notices.push_back(doubt(
                "master_lost", fmt::format("A port stopped following its master {}, and a clock "
                                           "has no offsets while it runs free. See the events.",
                                           formatCount(mastersLost_, "time"))));
        }
        for (const auto member : {&Servo::offsets, &Servo::largest, &Servo::delays}) {
            for (Servo& servo : servos_) {
                if (!(servo.*member).rows.empty()) {
                    addResult(data, std::move(servo.*member), options, file.progress());
                }
            }
        }
        if (data.run.measurements.empty()) {
            data.run.notices.push_back(
                doubt("never_locked", "No servo in this log ever locked, so it has no offsets to "
                                      "measure. Its events say how far it came."));
        }
        if (boots_ > 0) {
            data.run.notices.push_back(
                note("log_restarts", fmt::format("The log's time goes back {}, as after a reboot. "
                                                 "Each part follows the last without a gap.",
                                                 formatCount(boots_, "time"))));
        }
        data.tracks.push_back(trackOfReports(reports_));
        return data;
    }

private:
    struct Servo {
        std::string name;
        ToolResult offsets;
        ToolResult largest;
        ToolResult delays;
        /// Its name without the process.
        std::string clock;
        std::optional<std::int64_t> process;
        std::optional<std::int64_t> state;
        std::int64_t locksLost = 0;
    };

    Nanos now() const { return bootsAt_ + std::min(line_->time, largestNumber / 2); }

    std::optional<std::int64_t> numberBehind(std::string_view label) const {
        const auto found = std::ranges::find(line_->words, label);
        return line_->words.end() - found > 1
                   ? scaledNumber(found[1].substr(found[1].starts_with('+') ? 1 : 0), 1)
                   : std::nullopt;
    }

    /// The words before its numbers name the clock, but for those that say what it follows.
    Servo& servoNamedBefore(std::size_t place) {
        std::string name = line_->daemon;
        for (const std::string_view word : std::span(line_->words).first(place)) {
            name += word == "master" || word == "phc" || word == "sys" || word == "pps"
                        ? ""
                        : " " + singleLine(word.substr(0, 60));
        }
        const std::string clock = name;
        if (const auto found = std::ranges::find_if(servos_,
                                                    [&](const Servo& each) {
                                                        return each.clock == clock &&
                                                               each.process == line_->process;
                                                    });
            found != servos_.end()) {
            return *found;
        }
        if (line_->process && std::ranges::count(servos_, clock, &Servo::clock) > 0) {
            name += fmt::format(", process {}", *line_->process);
        }
        if (servos_.size() == mostServos) {
            throw InputError(fmt::format("It has over {} clocks.", mostServos));
        }
        return servos_.emplace_back(
            Servo{name,
                  {.name = "Servo offset of " + name, .metric = Metric::ptpOffset},
                  {.name = fmt::format("Servo offset of {}, the largest of each summary", name),
                   .metric = Metric::ptpOffset,
                   .readings = {.ofMagnitudes = true}},
                  {.name = "Path delay of " + name, .metric = Metric::pathDelay},
                  clock,
                  line_->process});
    }

    void keep(ToolResult& result, std::optional<Nanos> value) const {
        if (value) {
            result.rows.add({now(), std::ssize(result.rows) + 1, *value});
        }
    }

    /// phc2sys's delay is only how long it took to read the clock.
    std::optional<Nanos> pathDelay() const {
        return line_->daemon.starts_with("ptp4l") ? numberBehind("delay") : std::nullopt;
    }

    void addSample(std::size_t place) {
        const std::optional<Nanos> offset = numberBehind("offset");
        const std::optional<std::int64_t> state = wholeNumber(line_->words[place + 2].substr(1));
        if (!offset || !state) {
            throw InputError("Its offset or its state is not a number.");
        }
        Servo& servo = servoNamedBefore(place);
        if (const auto before = std::exchange(servo.state, state); before && before != state) {
            reports_.add(
                {EventKind::servoState, now(), missing, missing, *before, *state, *offset});
            servo.locksLost += before >= servoLocked && state < servoLocked ? 1 : 0;
        }
        if (state >= servoLocked) {
            keep(servo.offsets, offset);
            keep(servo.delays, pathDelay());
        }
    }

    void addSummary(std::size_t place) {
        if (const std::optional<Nanos> largest = numberBehind("max")) {
            Servo& servo = servoNamedBefore(place);
            keep(servo.largest, largest);
            keep(servo.delays, pathDelay());
        }
    }

    void addEvent() {
        const std::vector<std::string_view>& words = line_->words;
        const auto says = [&](std::string_view word) {
            return std::ranges::count(words, word) > 0;
        };
        const auto report = [&](EventKind kind, std::int64_t before = missing,
                                std::int64_t after = missing, std::int64_t subject = missing) {
            reports_.add({kind, now(), missing, missing, before, after, subject});
        };
        const auto port = std::ranges::find(words, "port");
        const auto to = std::ranges::find(words, "to");
        const std::int64_t number = words.end() - port > 1 ? leadingNumber(port[1]).value_or(0) : 0;
        if (to != words.begin() && words.end() - to > 1 && portStateNamed(to[-1]) &&
            portStateNamed(to[1])) {
            mastersLost_ +=
                number != 0 && portStateNamed(to[-1]) == portStateNamed("SLAVE") ? 1 : 0;
            // Port 0 is only the socket for management.
            if (number != 0) {
                report(EventKind::portState, *portStateNamed(to[-1]), *portStateNamed(to[1]),
                       number);
            }
        } else if (const auto clock = std::ranges::find(words, "clock");
                   says("selected") && says("best") && words.end() - clock > 1) {
            if (const std::int64_t chosen = clockIdentityOf(clock[1]);
                chosen != masters_[line_->daemon].value_or(missing)) {
                report(EventKind::grandmaster,
                       std::exchange(masters_[line_->daemon], chosen).value_or(missing), chosen,
                       says("local") ? 1 : missing);
            }
        } else if (says("clockcheck:")) {
            report(EventKind::clockCheck);
        } else if (says("timestamp") && (says("polling") || says("missing"))) {
            report(EventKind::sendTimestamp);
        }
    }

    static void doubtSilence(const Servo& servo, Run& run) {
        constexpr Nanos mostIntervals = 10;
        const SpillList<ToolResult::Row>& rows =
            (servo.offsets.rows.empty() ? servo.largest : servo.offsets).rows;
        Nanos longest = 0;
        std::optional<Nanos> before;
        for (const ToolResult::Row row : rows) {
            longest =
                std::max(longest, row.time - std::exchange(before, row.time).value_or(row.time));
        }
        if (rows.size() > 2 && servo.locksLost == 0 &&
            longest / mostIntervals >
                (rows.back().time - rows.front().time - longest) / (std::ssize(rows) - 2)) {
            run.notices.push_back(
                doubt("offsets_missing",
                      fmt::format("{} has no offset for {}, and the worst may lie there. Judge "
                                  "each part of the log by itself.",
                                  servo.name, formatDuration(static_cast<double>(longest)))));
        }
    }

    static void explain(const Servo& servo, Run& run) {
        if (servo.locksLost > 0) {
            run.notices.push_back(
                doubt("servo_unlocked",
                      fmt::format("{} lost its lock {}, and its offsets from then until it locked "
                                  "again are not in the statistics. See the events.",
                                  servo.name, formatCount(servo.locksLost, "time"))));
        }
        if (!servo.state) {
            run.notices.push_back(
                note("summaries_only",
                     servo.name + " printed only summaries. They have each interval's largest "
                                  "offset, without its sign and also from before the lock. For "
                                  "every offset, lower summary_interval."));
        }
    }

    const DaemonLine* line_ = nullptr;
    std::vector<Servo> servos_;
    std::map<std::string, std::optional<std::int64_t>> masters_;
    SpillList<Reported> reports_;
    Nanos latest_ = 0;
    Nanos bootsAt_ = 0;
    std::int64_t boots_ = 0;
    std::int64_t mastersLost_ = 0;
};

} // namespace

std::optional<RunData> readLinuxptp(const TextFile& file, const ImportOptions& options) {
    if (std::ranges::none_of(daemonNames, [&](std::string_view name) {
            return has(file.head(), std::string(name) + "[") ||
                   has(file.head(), std::string(name) + ": [");
        })) {
        return std::nullopt;
    }
    DaemonLog log;
    bool cut = false;
    file.forEachLine([&](std::string_view line) {
        const std::optional<DaemonLine> found = daemonLineOf(line);
        // The daemons end every line, so one without its end may lack digits.
        const bool unended = line.data() == file.unendedLine().data();
        cut = found && unended && std::ranges::count(found->words, "freq") == 0 &&
              (std::ranges::count(found->words, "offset") > 0 ||
               std::ranges::count(found->words, "rms") > 0);
        if (found && !cut) {
            log.add(*found);
        }
    });
    std::optional<RunData> data = log.finish(file, options);
    if (data && cut) {
        worsen(data->run, RunState::partial, "cut_file", file.cutNotice().text);
    }
    return data;
}

} // namespace takt

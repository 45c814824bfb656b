#include "core/network/gates/schedule.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/gates/pasted_text.h"

#include <fmt/core.h>

#include <charconv>
#include <map>

namespace takt {
namespace {

constexpr std::size_t mostScheduleBytes = 1 << 20;
constexpr std::size_t mostEntries = 1024;
constexpr int mostClasses = 16;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// One qdisc's words, from its kind on.
struct Statement {
    std::string kind;
    /// What came before, such as its parent.
    std::vector<std::string> head;
    std::vector<std::string> words;
};

/// A prompt, another command, or the statistics of `tc -s`.
bool endsStatement(const std::vector<std::string>& line) {
    const auto hasDigit = [](const std::string& word) {
        return word.find_first_of("0123456789") != std::string::npos;
    };
    const auto isPrompt = [](const std::string& word) {
        return word.ends_with('$') || word.ends_with('#') || word.ends_with('%');
    };
    return std::ranges::count(line, "qdisc") > 0 || std::ranges::any_of(line, isPrompt) ||
           (std::ranges::none_of(line, hasDigit) && !isAmong(line[0], {"clockid", "fp"})) ||
           isAmong(line[0], {"Sent", "backlog", "Window", "Transmit", "ip", "ethtool", "sudo",
                             "echo", "sleep", "ptp4l", "phc2sys"}) ||
           (line[0] == "tc" && line.size() > 1 && !hasDigit(line[1]));
}

std::vector<Statement> statementsIn(std::string_view text, bool hashIsPrompt) {
    std::vector<Statement> all;
    bool open = false;
    for (const std::vector<std::string>& line : pastedLines(text, hashIsPrompt)) {
        const auto kind = std::ranges::find_if(line, [](const std::string& word) {
            return isAmong(word, {"taprio", "mqprio", "cbs"});
        });
        if (line.empty()) {
            continue;
        }
        if (kind != line.end()) {
            all.push_back({*kind, {line.begin(), kind}, {kind + 1, line.end()}});
            open = true;
        } else if (open && !endsStatement(line)) {
            all.back().words.insert(all.back().words.end(), line.begin(), line.end());
        } else {
            open = false;
        }
    }
    // Such as "modprobe taprio", or "tc qdisc show | grep cbs".
    std::erase_if(all, [](const Statement& each) { return each.words.empty(); });
    return all;
}

class WordReader {
public:
    explicit WordReader(const Statement& statement)
        : kind_(statement.kind), words_(statement.words) {}

    bool atEnd() const { return next_ == words_.size(); }
    const std::string& keyword() { return keyword_ = take(); }
    bool nextIsNumber() const {
        return !atEnd() && words_[next_].find_first_not_of("0123456789") == std::string::npos;
    }
    bool nextHas(char mark) const {
        return !atEnd() && words_[next_].find(mark) != std::string::npos;
    }
    bool skip(std::string_view word) {
        const bool found = !atEnd() && words_[next_] == word;
        next_ += found ? 1 : 0;
        return found;
    }

    const std::string& take() {
        if (atEnd()) {
            fail(fmt::format("it ends at '{}', before that is whole", keyword_));
        }
        return words_[next_++];
    }

    /// In that base, or as C writes numbers.
    std::int64_t number(std::int64_t least, std::int64_t most, int base = 10) {
        return numberIn(take(), least, most, base);
    }
    std::int64_t numberIn(std::string_view word, std::int64_t least, std::int64_t most,
                          int base = 10) const {
        const bool hex = word.starts_with("0x");
        const std::string_view digits = word.substr(hex ? 2 : 0);
        std::int64_t value = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), value, hex ? 16 : base);
        if (error != std::errc() || end != digits.data() + digits.size() || value < least ||
            value > most) {
            fail(fmt::format(
                "'{}' after '{}' is not a {}whole number from {} to {}{}",
                singleLine(word.substr(0, 40)), keyword_, base == 16 ? "hexadecimal " : "", least,
                most,
                word.find('$') != std::string_view::npos ? ". Put in the variable's value" : ""));
        }
        return value;
    }

    [[noreturn]] void fail(const std::string& why) const {
        throw InputError(fmt::format("The {} of the schedule cannot be read: {}.", kind_, why));
    }
    [[noreturn]] void refuseKeyword() const {
        fail(fmt::format("'{}' is not one of its keywords", singleLine(keyword_.substr(0, 40))));
    }

private:
    std::string kind_;
    std::span<const std::string> words_;
    std::size_t next_ = 0;
    std::string keyword_;
};

class ScheduleReader {
public:
    GateSchedule read(std::span<const Statement> statements) {
        const auto isRoot = [](const Statement& each) { return each.kind != "cbs"; };
        if (std::ranges::count_if(statements, isRoot) > 1) {
            throw InputError(
                "The schedule has more than one taprio or mqprio. Give that of one port.");
        }
        if (const auto root = std::ranges::find_if(statements, isRoot); root != statements.end()) {
            readRoot(*root);
        }
        for (const Statement& each : statements) {
            if (!isRoot(each)) {
                readShaper(each);
            }
        }
        if (made_.entries.empty() && made_.shapers.empty()) {
            throw InputError("The schedule has no taprio and no cbs. Give the tc command that made "
                             "them, or what `tc qdisc show dev NAME` prints.");
        }
        return std::move(made_);
    }

private:
    /// What `tc qdisc show` prints before a qdisc's own words.
    static bool skipsPlace(WordReader& words, const std::string& keyword) {
        const bool hasValue = isAmong(keyword, {"dev", "parent", "refcnt", "handle"});
        if (hasValue) {
            words.take();
        }
        return hasValue || isAmong(keyword, {"root", "offloaded"}) ||
               (keyword.ends_with(':') && keyword.size() <= 5);
    }

    void readRoot(const Statement& statement) {
        WordReader words(statement);
        std::optional<int> classes;
        while (!words.atEnd()) {
            const std::string keyword = words.keyword();
            if (keyword == "num_tc" || keyword == "tc") {
                classes = words.number(1, mostClasses);
            } else if (keyword == "map") {
                for (std::size_t priority = 0;
                     words.nextIsNumber() && priority < made_.classOfPriority.size(); ++priority) {
                    made_.classOfPriority.at(priority) =
                        static_cast<int>(words.number(0, mostClasses - 1));
                }
            } else if (!skipsPlace(words, keyword) && !readsQueues(words, keyword) &&
                       !readsGates(words, keyword) && !skipsOption(words, keyword)) {
                words.refuseKeyword();
            }
        }
        made_.classes = classes.value_or(0);
        if (!classes) {
            words.fail("'num_tc' is missing");
        }
        if (const int highest = std::ranges::max(made_.classOfPriority); highest >= *classes) {
            words.fail(fmt::format("'map' has class {}, but 'num_tc' is {}", highest, *classes));
        }
        if (statement.kind == "taprio") {
            settleCycle(words);
        }
        hasRoot_ = true;
    }

    bool readsQueues(WordReader& words, const std::string& keyword) {
        constexpr std::int64_t mostQueues = 65535;
        const auto addRange = [&](std::string_view range) {
            // "(2:3)"
            range = range.substr(1, range.size() - 2);
            const std::size_t colon = std::min(range.find(':'), range.size() - 1);
            const std::int64_t first = words.numberIn(range.substr(0, colon), 0, mostQueues);
            queues_.emplace_back(first, words.numberIn(range.substr(colon + 1), first, mostQueues) +
                                            1 - first);
        };
        if (const std::size_t at = keyword.find('(');
            (at == 0 || keyword.starts_with("queues:(")) && keyword.size() > at + 2) {
            addRange(std::string_view(keyword).substr(at));
            return true;
        }
        while (keyword == "queues" && words.nextHas('@')) {
            const std::string_view range = words.take();
            queues_.emplace_back(words.numberIn(range.substr(range.find('@') + 1), 0, mostQueues),
                                 words.numberIn(range.substr(0, range.find('@')), 1, mostQueues));
        }
        while (keyword == "queues" && words.skip("offset")) {
            const std::int64_t first = words.number(0, mostQueues);
            words.skip("count");
            queues_.emplace_back(first, words.number(0, mostQueues));
        }
        return keyword == "queues";
    }

    bool readsGates(WordReader& words, const std::string& keyword) {
        if (keyword == "base-time") {
            readBase(words);
        } else if (keyword == "clockid") {
            const std::string clock = lowerCase(words.take());
            using enum GateSchedule::Timescale;
            made_.timescale = clock.ends_with("realtime")                                   ? utc
                              : clock.ends_with("monotonic") || clock.ends_with("boottime") ? local
                                                                                            : tai;
        } else if (keyword == "cycle-time") {
            cycle_ = words.number(0, INT64_MAX / 1024);
        } else if (keyword == "sched-entry" || keyword == "index") {
            const bool shown = keyword == "index";
            if (shown && words.number(0, INT32_MAX) == 0 && !made_.entries.empty()) {
                words.fail("it has two lists of entries, one in force and one that waits for its "
                           "base time. Take out the one that the capture was not made under");
            }
            words.skip("cmd");
            if (const std::string command = words.take(); !isAmong(command, {"S", "H", "R"})) {
                words.fail(fmt::format("'{}' after '{}' is not the command S",
                                       singleLine(command.substr(0, 40)), keyword));
            }
            words.skip("gatemask");
            const auto open = static_cast<unsigned>(words.number(0, UINT32_MAX, 16));
            words.skip("interval");
            made_.entries.push_back({open, words.number(1, UINT32_MAX)});
            if (made_.entries.size() > mostEntries) {
                words.fail(fmt::format("it has over {} entries, which is the limit",
                                       formatCount(mostEntries)));
            }
        } else {
            return false;
        }
        return true;
    }

    void readBase(WordReader& words) {
        if (!words.nextHas('$')) {
            made_.base = words.number(0, INT64_MAX);
            return;
        }
        // "$(date +%s%N)" is several words.
        for (std::ptrdiff_t depth = 0; made_.base || depth > 0; made_.base.reset()) {
            const std::string& word = words.take();
            depth += std::ranges::count(word, '(') - std::ranges::count(word, ')');
        }
    }

    static bool skipsOption(WordReader& words, const std::string& keyword) {
        if (isAmong(keyword,
                    {"flags", "txtime-delay", "cycle-time-extension", "hw", "mode", "shaper"}) ||
            (keyword == "txtime" && words.skip("delay"))) {
            words.take();
            return true;
        }
        while (keyword == "max-sdu" && words.nextIsNumber()) {
            words.take();
        }
        while (keyword == "fp" && (words.skip("E") || words.skip("P"))) {
        }
        return isAmong(keyword, {"max-sdu", "fp"}) || keyword.starts_with("mode:") ||
               keyword.starts_with("shaper:");
    }

    void settleCycle(const WordReader& words) {
        Nanos sum = 0;
        for (const GateSchedule::Entry& each : made_.entries) {
            sum += each.duration;
        }
        if (sum == 0) {
            words.fail("it has no 'sched-entry'");
        }
        made_.cycle = cycle_ > 0 ? cycle_ : sum;
        if (made_.cycle > sum) {
            made_.notices.push_back(note(
                "cycle_longer", fmt::format("The cycle of {} is longer than its entries. The last "
                                            "is taken to last until its end, as in 802.1Q.",
                                            formatDuration(static_cast<double>(made_.cycle)))));
        }
    }

    std::optional<int> classOfShaper(const Statement& statement, const WordReader& words) const {
        std::vector<std::string> all = statement.head;
        all.insert(all.end(), statement.words.begin(), statement.words.end());
        const auto parent = std::ranges::find(all, "parent");
        if (all.end() - parent < 2 || parent[1] == "root") {
            return made_.classes > 1 ? std::nullopt : std::optional(0);
        }
        if (!hasRoot_) {
            return std::nullopt;
        }
        const std::int64_t queue =
            words.numberIn(parent[1].substr(parent[1].find(':') + 1), 1, 65535, 16) - 1;
        const auto own = std::ranges::find_if(queues_, [&](const auto& each) {
            return queue >= each.first && queue < each.first + each.second;
        });
        if (own == queues_.end() || own - queues_.begin() >= made_.classes || own->second > 1) {
            words.fail(fmt::format("its 'parent' is queue {}, which is not the only queue of a "
                                   "class, so its frames cannot be told",
                                   queue));
        }
        return static_cast<int>(own - queues_.begin());
    }

    void readShaper(const Statement& statement) {
        WordReader words(statement);
        std::map<std::string, std::int64_t> values;
        while (!words.atEnd()) {
            const std::string keyword = words.keyword();
            if (isAmong(keyword, {"idleslope", "sendslope", "hicredit", "locredit", "offload"})) {
                values[keyword] = words.number(keyword == "idleslope"  ? 1
                                               : keyword == "hicredit" ? 0
                                                                       : -INT32_MAX,
                                               INT32_MAX);
            } else if (!skipsPlace(words, keyword)) {
                words.refuseKeyword();
            }
        }
        for (const char* needed : {"idleslope", "sendslope", "hicredit"}) {
            if (!values.contains(needed)) {
                words.fail(fmt::format("'{}' is missing", needed));
            }
        }
        made_.shapers.push_back({classOfShaper(statement, words), values["idleslope"],
                                 values["sendslope"], values["hicredit"], values["offload"] != 0});
        if (made_.shapers.size() > 1 &&
            std::ranges::count(made_.shapers, std::optional<int>(),
                               &GateSchedule::Shaper::trafficClass) > 0) {
            words.fail("with several, nothing tells each one's class. Give each its parent, and "
                       "give their mqprio or taprio too");
        }
    }

    GateSchedule made_;
    bool hasRoot_ = false;
    Nanos cycle_ = 0;
    /// Of each class: its first, and how many.
    std::vector<std::pair<std::int64_t, std::int64_t>> queues_;
};

} // namespace

GateSchedule parseSchedule(std::string_view text) {
    if (text.size() > mostScheduleBytes) {
        throw InputError("The schedule is over 1 MiB long, which is the limit.");
    }
    const auto roots = [](std::span<const Statement> all) {
        return std::ranges::count_if(all, [](const Statement& each) { return each.kind != "cbs"; });
    };
    // "# tc" is root's prompt, unless that makes one schedule too many.
    const std::vector<Statement> prompted = statementsIn(text, true);
    const std::vector<Statement> commented = statementsIn(text, false);
    return ScheduleReader().read(roots(prompted) > 1 && roots(commented) == 1 ? commented
                                                                              : prompted);
}

GateWindows windowsOf(std::span<const GateSchedule::Entry> entries, Nanos cycle, int trafficClass) {
    std::vector<GateWindows::Window> open(entries.empty() ? 1 : 0, {0, cycle});
    Nanos from = 0;
    for (const GateSchedule::Entry& each : entries) {
        if ((each.open >> trafficClass & 1U) != 0) {
            open.emplace_back(from, &each == &entries.back() ? cycle : from + each.duration);
        }
        from += each.duration;
    }
    return {cycle, open};
}

} // namespace takt

// `rtla timerlat hist`. Each CPU has a column for the timer's interrupt, the thread that it wakes,
// and perhaps that thread's return to user space.
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {
namespace {

/// In the order in which a wake-up passes them.
constexpr std::array<std::string_view, 3> timerlatStages{"IRQ-", "Thr-", "Usr-"};

class TimerlatTable {
public:
    TimerlatTable(std::span<const std::string_view> headings, Nanos unit)
        : unit_(unit), width_(headings.size()) {
        for (std::size_t stage = timerlatStages.size(); stage-- > 0 && cpus_.empty();) {
            for (std::size_t place = 1; place < headings.size(); ++place) {
                if (headings[place].starts_with(timerlatStages.at(stage))) {
                    constexpr std::array names{"Timer interrupt", "Thread", "User thread"};
                    const std::int64_t cpu = wholeNumber(headings[place].substr(4)).value_or(0);
                    cpus_[place] = {.name = fmt::format("{} on CPU {}", names.at(stage), cpu),
                                    .metric = Metric::wakeupLatency,
                                    .readings = {.binned = true}};
                }
            }
        }
    }

    bool isWhole() const { return hasOverflows_ && hasSummary_ == ended_; }

    void take(std::span<const std::string_view> cells) {
        // What follows the maxima is their sum over all CPUs.
        if (ended_ || cells.size() != width_) {
            return;
        }
        const std::string_view label = cells[0];
        const std::optional<Nanos> edge =
            wholeNumber(label) ? scaledNumber(label, unit_) : std::nullopt;
        for (auto& [place, cpu] : cpus_) {
            const std::optional<std::int64_t> count = wholeNumber(cells[place]);
            if ((edge || label == "over:") && count.value_or(-1) < 0) {
                throw InputError(fmt::format("'{}' is not a count.", cells[place].substr(0, 40)));
            }
            if (edge) {
                cpu.bins[*edge] = *count;
                pastLastBin_ = std::max(pastLastBin_, *edge + unit_);
            } else {
                takeSummary(cpu.readings, label, count, quantityAfter(cells[place], "", unit_));
            }
        }
        hasOverflows_ |= label == "over:";
        hasSummary_ |= label == "count:";
        ended_ = label == "max:";
    }

    void addTo(RunData& data, const std::string& suffix, const ImportOptions& options) {
        for (auto& [place, cpu] : cpus_) {
            cpu.name += suffix;
            cpu.readings.overflowsFrom = pastLastBin_;
            Int128 seen = cpu.readings.overflows;
            for (const auto& [edge, count] : cpu.bins) {
                seen += count;
            }
            if (cpu.readings.statistics.count > seen) {
                cpu.notices.push_back(
                    doubt("samples_missing",
                          "Its rows add up to less than its count. Import all that rtla printed."));
            }
            addResult(data, std::move(cpu), options);
        }
    }

private:
    static void takeSummary(Readings& readings, std::string_view label,
                            std::optional<std::int64_t> count, std::optional<double> time) {
        Statistics& own = readings.statistics;
        readings.overflows = label == "over:" ? *count : readings.overflows;
        own.count = label == "count:" ? count : own.count;
        own.min = label == "min:" ? time : own.min;
        own.mean = label == "avg:" ? time : own.mean;
        own.max = label == "max:" ? time : own.max;
    }

    Nanos unit_;
    std::size_t width_;
    /// The last stage that the table has, by its column.
    std::map<std::size_t, ToolResult> cpus_;
    Nanos pastLastBin_ = 0;
    bool hasOverflows_ = false;
    bool hasSummary_ = false;
    bool ended_ = false;
};

bool isTimerlatHeading(std::span<const std::string_view> words) {
    return words.size() > 1 && words[0] == "Index" &&
           std::ranges::any_of(timerlatStages,
                               [&](std::string_view stage) { return words[1].starts_with(stage); });
}

} // namespace

std::optional<RunData> readRtla(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions("Index") ||
        std::ranges::none_of(timerlatStages,
                             [&](std::string_view stage) { return file.mentions(stage); })) {
        return std::nullopt;
    }
    std::optional<Nanos> unit = options.unit;
    std::vector<TimerlatTable> tables;
    file.forEachLine([&](std::string_view line) {
        const std::vector<std::string_view> words = wordsOf(line);
        if (has(line, "Time unit is")) {
            unit = has(line, "(ns)") ? 1 : 1000;
        } else if (isTimerlatHeading(words) && !unit) {
            throw Ambiguous(
                "This histogram of rtla's does not say its unit. Give --unit us or ns.");
        } else if (isTimerlatHeading(words)) {
            tables.emplace_back(words, *unit);
        } else if (!tables.empty()) {
            tables.back().take(words);
        }
    });
    if (tables.empty()) {
        return std::nullopt;
    }
    RunData data = resultsRun("rtla timerlat", "the kernel's timerlat tracer");
    if (!std::ranges::all_of(tables, &TimerlatTable::isWhole)) {
        worsen(data.run, RunState::partial, "cut_file",
               "The histogram is cut off, so its worst samples may be missing. Import the whole of "
               "it.");
    }
    for (std::size_t index = 0; index < tables.size(); ++index) {
        tables[index].addTo(data, runSuffix(index, tables.size()), options);
    }
    return data;
}

} // namespace takt

#include "core/import/results/cyclictest_threads.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

constexpr std::string_view histogramHeading = "# Histogram";

/// cyclictest pads its statistics, so one that is narrower has lost its end.
bool looksCut(std::string_view line, std::int64_t threads) {
    constexpr std::int64_t valueWidth = 8;
    constexpr std::int64_t overflowsWidth = 6;
    const std::int64_t width = std::ssize(line.substr(line.rfind(':') + 1));
    if (line.starts_with("T:")) {
        return width < valueWidth || !has(line, "Max:");
    }
    if (line.starts_with('#')) {
        return line.starts_with("# Histogram Overflows") && width < threads * overflowsWidth;
    }
    const std::vector<std::string_view> cells = partsOf(line, ':');
    return cells.size() > 1 && wholeNumber(cells[0]) && (cells.size() == 2 || width < valueWidth);
}

/// What one run printed.
class Output {
public:
    explicit Output(Nanos unit) : unit_(unit), threads_(unit) {}

    bool empty() const { return threads_.empty(); }
    bool lacksOverflows() const { return inHistogram_ && !overflowsSeen_; }
    std::int64_t threadCount() const { return threadCount_.value_or(1); }

    /// False, and nothing is taken, if the line can only be of a later run.
    bool take(std::string_view line) {
        if (line == histogramHeading) {
            return !std::exchange(inHistogram_, true);
        }
        if (has(line, "cpu_dma_latency set")) {
            return empty();
        }
        if (has(line, "cyclictest -")) {
            if (!empty()) {
                return false;
            }
            threads_.takeCommandLine(line);
        } else if (line.starts_with('#')) {
            takeFooter(line);
        } else if (has(line, "T:") && has(line, " C:")) {
            return takeSummary(line);
        } else if (std::ranges::count(line, ':') == 2) {
            return takeCycle(partsOf(line, ':'));
        } else if (inHistogram_ && !threadCount_) {
            takeBin(wordsOf(line));
        }
        return true;
    }

    void addTo(RunData& data, const std::string& suffix, const ImportOptions& options) {
        // With -H the last column is the sum of the others.
        threads_.keepFirst(threadCount_.value_or(CyclictestThreads::most));
        threads_.addTo(data, suffix, options);
    }

private:
    void takeFooter(std::string_view line) {
        const std::vector<std::string_view> words =
            wordsOf(line.substr(std::min(line.find(':'), line.size() - 1) + 1));
        for (std::int64_t thread = 0; thread < std::ssize(words); ++thread) {
            const std::string_view word = words[static_cast<std::size_t>(thread)];
            if (line.starts_with("# Total")) {
                // The versions that leave out empty bins leave out this line too.
                threads_.takeAllBinsAsPrinted();
                checkTotal(threads_.at(thread), countIn(word));
            } else if (line.starts_with("# Min Lat")) {
                threads_.at(thread).readings.statistics.min = scaledNumber(word, unit_);
                threads_.at(thread).readings.binned = true;
                threadCount_ = thread + 1;
            } else if (line.starts_with("# Avg Lat")) {
                threads_.at(thread).readings.statistics.mean = scaledNumber(word, unit_);
            } else if (line.starts_with("# Max Lat")) {
                threads_.at(thread).readings.statistics.max = scaledNumber(word, unit_);
            } else if (line.starts_with("# Histogram Overflows")) {
                threads_.at(thread).readings.overflows = countIn(word);
                overflowsSeen_ = true;
            }
        }
    }

    /// Without -q it is printed again and again, and its count and maximum only grow.
    bool takeSummary(std::string_view line) {
        // A script may have put a time before it.
        line.remove_prefix(std::min(line.rfind("T:", line.find(" C:")), line.size()));
        const std::optional<std::int64_t> thread = numberAfter(line, "T:");
        const std::optional<std::int64_t> count = numberAfter(line, " C:");
        const std::optional<double> max = quantityAfter(line, "Max:", unit_);
        if (!thread || !count || !max) {
            return true;
        }
        if (overflowsSeen_) {
            return false;
        }
        Statistics& own = threads_.at(*thread).readings.statistics;
        const std::optional<std::int64_t> id = numberAfter(line, "(");
        if (own.count && (id != threadIds_[*thread] || count < own.count || max < own.max)) {
            return false;
        }
        threadIds_[*thread] = id;
        if (*count > 0) {
            own = {.count = count,
                   .min = quantityAfter(line, "Min:", unit_),
                   .mean = quantityAfter(line, "Avg:", unit_),
                   .max = max};
        }
        return true;
    }

    bool takeCycle(const std::vector<std::string_view>& cells) {
        const std::optional<std::int64_t> thread = wholeNumber(cells[0]);
        const std::optional<std::int64_t> cycle = wholeNumber(cells[1]);
        // With --smi, a count follows the latency.
        const std::optional<Nanos> latency =
            scaledNumber(cells[2].substr(0, cells[2].find_first_of(" \t")), unit_);
        if (!thread || cycle < 0 || cycle >= largestNumber || !latency) {
            return true;
        }
        SpillList<ToolResult::Row>& rows = threads_.at(*thread).rows;
        if (!rows.empty() && *cycle + 1 < rows.back().frame) {
            return false;
        }
        rows.add({missing, *cycle + 1, *latency});
        return true;
    }

    void takeBin(const std::vector<std::string_view>& words) {
        const std::optional<Nanos> bin =
            words.size() > 1 ? scaledNumber(words[0], unit_) : std::nullopt;
        for (std::size_t column = 1; bin && column < words.size(); ++column) {
            ToolResult& thread = threads_.at(static_cast<std::int64_t>(column) - 1);
            thread.readings.binned = true;
            thread.bins[*bin] = countIn(words[column]);
        }
    }

    static void checkTotal(ToolResult& thread, std::int64_t total) {
        Int128 inBins = 0;
        for (const auto& bin : thread.bins) {
            inBins += bin.second;
        }
        if (inBins != total) {
            thread.notices.push_back(doubt(
                "histogram_altered",
                fmt::format("Its bins do not add up to cyclictest's own total of {}: lines of the "
                            "histogram are missing or altered. Import it as it was printed.",
                            formatCount(total))));
        }
    }

    static std::int64_t countIn(std::string_view word) {
        const std::optional<std::int64_t> count = wholeNumber(word);
        if (count < 0) {
            throw InputError(fmt::format("'{}' is not a count.", word));
        }
        return *count;
    }

    Nanos unit_;
    CyclictestThreads threads_;
    std::map<std::int64_t, std::optional<std::int64_t>> threadIds_;
    std::optional<std::int64_t> threadCount_;
    bool inHistogram_ = false;
    bool overflowsSeen_ = false;
};

} // namespace

std::optional<RunData> readCyclictest(const TextFile& file, const ImportOptions& options) {
    const bool summarised = file.mentions("T: 0 (") && file.mentions("Min:");
    if (!summarised && !file.hasLine(histogramHeading) && !file.mentions("cpu_dma_latency") &&
        !file.mentions("Thread 0 Interval:") && !file.mentions("0:       0:")) {
        return std::nullopt;
    }
    const Nanos unit = options.unit.value_or(nanosPerMicrosecond);
    const std::string_view unended = withoutBlankEnds(file.unendedLine());
    std::vector<Output> runs;
    runs.emplace_back(unit);
    file.forEachLine([&](std::string_view line) {
        // A summary that is cut inside its maximum would pass for another run's.
        const bool isCut = line.data() == unended.data() && looksCut(file.unendedLine(), 1);
        if (!runs.back().take(line) && !isCut) {
            runs.emplace_back(unit).take(line);
        }
    });
    const bool cut = looksCut(file.unendedLine(), runs.back().threadCount());
    const bool lacksOverflows = std::ranges::any_of(runs, &Output::lacksOverflows);
    const bool lacksRun = std::erase_if(runs, std::mem_fn(&Output::empty)) > 0;
    if (runs.empty()) {
        throw InputError(fmt::format("{} is cyclictest's, but has no results.", file.path()));
    }
    RunData data = resultsRun("cyclictest", "cyclictest");
    if (!options.unit) {
        data.run.notices.push_back(note("unit_assumed",
                                        "cyclictest's text is read as µs, its default. If it was "
                                        "run with -N, give --unit ns."));
    }
    if (lacksOverflows) {
        worsen(data.run, RunState::partial, "cut_file",
               "The histogram is cut off before its count of overflows, so its worst samples may "
               "be missing. Import all that cyclictest printed.");
    } else if (lacksRun) {
        worsen(data.run, RunState::partial, "cut_file",
               "The last run of cyclictest in the file has no results. Import all that it "
               "printed, or take its opening lines out.");
    }
    if (cut) {
        data.run.notices.push_back(file.cutNotice());
    }
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].addTo(data, runSuffix(index, runs.size()), options);
    }
    return data;
}

} // namespace takt

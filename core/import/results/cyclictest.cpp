#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/import/results/json_file.h"
#include "core/model/text.h"
#include "core/model/units.h"

namespace takt {
namespace {

constexpr Nanos microsecond = 1000;
constexpr std::size_t mostThreads = 4096;

class Threads {
public:
    Result& at(std::int64_t number) {
        if (number < 0 || number >= std::int64_t{mostThreads}) {
            throw InputError(fmt::format("At most {} threads are read.", mostThreads));
        }
        return all_
            .try_emplace(number, Result{.name = fmt::format("Thread {}", number),
                                        .metric = Metric::wakeupLatency})
            .first->second;
    }
    void keepFirst(std::int64_t count) { all_.erase(all_.lower_bound(count), all_.end()); }
    bool empty() const { return all_.empty(); }

    /// `lastBin` is the highest that the file shows, however empty.
    void addTo(RunData& data, Nanos lastBin, Nanos unit, const ImportOptions& options) {
        for (auto& [number, result] : all_) {
            Readings& readings = result.readings;
            readings.overflowsFrom =
                std::max(lastBin, result.bins.empty() ? 0 : result.bins.rbegin()->first) + unit;
            readings.frames = readings.statistics.count;
            // Its verbose output skips cycles when it is printed too slowly.
            if (!result.rows.empty() &&
                readings.statistics.max >
                    static_cast<double>(
                        std::ranges::max(result.rows, {}, &Result::Row::value).value)) {
                result.notices.push_back(note(
                    "worst_not_printed",
                    fmt::format("Its worst sample, {}, is in cyclictest's summary but not among "
                                "the cycles that it printed.",
                                formatDuration(*readings.statistics.max))));
                if (readings.binned) {
                    result.rows.clear();
                    result.notices.clear();
                }
            }
            readings.binned = readings.binned && result.rows.empty();
            readings.overflows = readings.binned ? readings.overflows : 0;
            addResult(data, std::move(result), options);
        }
        const std::vector<Measurement>& made = data.run.measurements;
        const auto worst = std::ranges::max_element(
            made, {}, [](const Measurement& each) { return each.summary.statistics.max; });
        if (worst != made.begin()) {
            data.run.notices.push_back(note(
                "worst_thread",
                fmt::format("The worst sample, {}, is in {}, and not in the first measurement.",
                            formatDuration(*worst->summary.statistics.max), worst->name)));
        }
    }

private:
    std::map<std::int64_t, Result> all_;
};

/// cyclictest pads its figures, so one that is narrower has lost its end.
bool looksCut(std::string_view line, std::int64_t threads) {
    constexpr std::int64_t figureWidth = 8;
    constexpr std::int64_t overflowsWidth = 6;
    const std::int64_t width = std::ssize(line.substr(line.rfind(':') + 1));
    if (line.starts_with("T:")) {
        return width < figureWidth || line.find("Max:") == std::string_view::npos;
    }
    return line.starts_with('#')
               ? line.starts_with("# Histogram Overflows") && width < threads * overflowsWidth
               : std::ranges::count(line, ':') == 2 && width < figureWidth;
}

class Output {
public:
    explicit Output(Nanos unit) : unit_(unit) {}

    void take(std::string_view line) {
        if (line.starts_with('#')) {
            takeFooter(line);
        } else if (line.starts_with("T:")) {
            takeSummary(line);
        } else if (std::ranges::count(line, ':') == 2) {
            takeCycle(partsOf(line, ':'));
        } else if (inHistogram_) {
            takeBin(wordsOf(line));
        }
    }

    RunData finish(const TextFile& file, const ImportOptions& options) {
        if (threads_.empty()) {
            throw InputError(fmt::format("{} is cyclictest's, but has no results.", file.path()));
        }
        RunData data = resultsRun("cyclictest", "cyclictest");
        if (!options.unit) {
            data.run.notices.push_back(note("unit_assumed",
                                            "cyclictest's text is read as µs, its default. If it "
                                            "was run with -N, give --unit ns."));
        }
        if (histograms_ > 0 && !overflowsSeen_) {
            worsen(data.run, RunState::partial, "cut_file",
                   "The histogram is cut off before its count of overflows, so its worst samples "
                   "may be missing.");
        }
        if (looksCut(file.unendedLine(), threadCount_.value_or(1))) {
            data.run.notices.push_back(file.cutNotice());
        }
        // With -H the last column is the sum of the others.
        threads_.keepFirst(threadCount_.value_or(mostThreads));
        threads_.addTo(data, lastBin_, unit_, options);
        return data;
    }

private:
    void takeFooter(std::string_view line) {
        if (line == "# Histogram") {
            inHistogram_ = true;
            if (++histograms_ > 1) {
                throw InputError("A second histogram starts here. Keep one to a file.");
            }
        }
        const std::vector<std::string_view> words =
            wordsOf(line.substr(std::min(line.find(':'), line.size() - 1) + 1));
        for (std::int64_t thread = 0; thread < std::ssize(words); ++thread) {
            const std::string_view word = words[static_cast<std::size_t>(thread)];
            if (line.starts_with("# Total")) {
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

    void takeSummary(std::string_view line) {
        const std::optional<std::int64_t> thread = numberAfter(line, "T:");
        const std::optional<std::int64_t> count = numberAfter(line, " C:");
        if (const std::optional<double> max = figureAfter(line, "Max:", unit_);
            thread && max && count > 0) {
            threads_.at(*thread).readings.statistics = {.count = count,
                                                        .min = figureAfter(line, "Min:", unit_),
                                                        .mean = figureAfter(line, "Avg:", unit_),
                                                        .max = max};
        }
    }

    void takeCycle(const std::vector<std::string_view>& cells) {
        const std::optional<std::int64_t> thread = wholeNumber(cells[0]);
        const std::optional<std::int64_t> cycle = wholeNumber(cells[1]);
        if (const std::optional<Nanos> latency = scaledNumber(cells[2], unit_);
            thread && cycle >= 0 && cycle < std::int64_t{1} << 62 && latency) {
            threads_.at(*thread).rows.push_back({missing, *cycle + 1, *latency});
        }
    }

    void takeBin(const std::vector<std::string_view>& words) {
        const std::optional<Nanos> bin =
            words.size() > 1 ? scaledNumber(words[0], unit_) : std::nullopt;
        for (std::size_t column = 1; bin && column < words.size(); ++column) {
            Result& thread = threads_.at(static_cast<std::int64_t>(column) - 1);
            thread.readings.binned = true;
            thread.bins[*bin] = countIn(words[column]);
            lastBin_ = std::max(lastBin_, *bin);
        }
    }

    static void checkTotal(Result& thread, std::int64_t total) {
        Int128 inBins = 0;
        for (const auto& bin : thread.bins) {
            inBins += bin.second;
        }
        if (inBins != total) {
            thread.notices.push_back(doubt(
                "histogram_altered",
                fmt::format("Its bins do not add up to cyclictest's own total of {}: lines of the "
                            "histogram are missing or altered.",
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
    Threads threads_;
    std::optional<std::int64_t> threadCount_;
    Nanos lastBin_ = 0;
    int histograms_ = 0;
    bool inHistogram_ = false;
    bool overflowsSeen_ = false;
};

void takeThread(const nlohmann::json& thread, Nanos unit, Result& result) {
    Readings& readings = result.readings;
    const auto figure = [&](const char* key) {
        return thread.at(key).get<double>() * static_cast<double>(unit);
    };
    const auto cycles = wholeIn(thread.at("cycles"));
    if (cycles > 0) {
        readings.statistics = {
            .count = cycles, .min = figure("min"), .mean = figure("avg"), .max = figure("max")};
    }
    Int128 inBins = 0;
    const nlohmann::json histogram = thread.value("histogram", nlohmann::json::object());
    for (const auto& bin : histogram.items()) {
        const std::optional<Nanos> latency = scaledNumber(bin.key(), unit);
        if (!latency) {
            throw InputError(
                fmt::format("The histogram of {} has a bin '{}', which is not a number.",
                            result.name, singleLine(bin.key())));
        }
        inBins += result.bins[*latency] = std::max<std::int64_t>(wholeIn(bin.value()), 0);
    }
    readings.binned = inBins > 0;
    readings.overflows = inBins < cycles ? static_cast<std::int64_t>(cycles - inBins) : 0;
}

} // namespace

std::optional<RunData> readCyclictest(const TextFile& file, const ImportOptions& options) {
    const bool summarised = file.mentions("T: 0 (") && file.mentions("Min:");
    if (!summarised && !file.mentions("# Histogram\n") && !file.mentions("cpu_dma_latency") &&
        !file.mentions("Thread 0 Interval:") && !file.mentions("0:       0:")) {
        return std::nullopt;
    }
    Output output(options.unit.value_or(microsecond));
    file.forEachLine([&](std::string_view line) { output.take(line); });
    return output.finish(file, options);
}

std::optional<RunData> readCyclictestJson(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions("\"resolution_in_ns\"") &&
        !(file.mentions("\"num_threads\"") && file.mentions("\"thread\""))) {
        return std::nullopt;
    }
    return readJson(file, {}, [&](const nlohmann::json& document) {
        const Nanos unit =
            wholeIn(document.value("resolution_in_ns", nlohmann::json(0))) != 0 ? 1 : microsecond;
        RunData data = resultsRun("cyclictest", "cyclictest");
        for (const auto& [key, pointer] : {std::pair("command", "/cmdline:"),
                                           {"kernel", "/sysinfo/release"},
                                           {"device", "/sysinfo/nodename"}}) {
            if (const std::string value = document.value(nlohmann::json::json_pointer(pointer), "");
                !value.empty()) {
                data.run.setup[key] = value;
            }
        }
        Threads threads;
        for (const auto& thread : document.at("thread").items()) {
            takeThread(thread.value(), unit, threads.at(wholeNumber(thread.key()).value_or(-1)));
        }
        threads.addTo(data, 0, unit, options);
        return data;
    });
}

} // namespace takt

#include "core/lab/plan/readers.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <cmath>

namespace takt::lab {
namespace {

template <typename Value>
using Targets = std::vector<Value*>;

Targets<Nanos> margins(Cell& cell) {
    Targets<Nanos> all;
    for (StreamPlan& stream : cell.streams) {
        if (stream.margin) {
            all.push_back(&*stream.margin);
        }
    }
    return all;
}

Targets<Nanos> deltas(Cell& cell) {
    Targets<Nanos> all;
    for (auto& [device, tuning] : cell.tuning) {
        for (QueueQdisc& qdisc : tuning.queues) {
            if (auto* etf = std::get_if<Etf>(&qdisc.settings)) {
                all.push_back(&etf->delta);
            }
        }
    }
    return all;
}

Targets<double> periods(Cell& cell) {
    Targets<double> all;
    for (StreamPlan& stream : cell.streams) {
        all.push_back(&stream.periodNs);
    }
    if (cell.observe && cell.observe->periodNs) {
        all.push_back(&*cell.observe->periodNs);
    }
    return all;
}

Targets<std::int64_t> payloads(Cell& cell) {
    Targets<std::int64_t> all;
    for (StreamPlan& stream : cell.streams) {
        if (cell.kind.sendsFrames) {
            all.push_back(&stream.payloadBytes);
        }
    }
    if (cell.observe && cell.observe->mentions("{payload}")) {
        all.push_back(&cell.observe->payloadBytes);
    }
    return all;
}

Targets<std::optional<std::int64_t>> rates(Cell& cell) {
    Targets<std::optional<std::int64_t>> all;
    for (IperfPlan& iperf : cell.load.iperf) {
        all.push_back(&iperf.bitsPerSecond);
    }
    return all;
}

class Sweeper {
public:
    Sweeper(Section section, const Cell& base, const CellBudget& budget,
            std::set<std::string>& used)
        : cells{base}, section_(std::move(section)), budget_(budget), used_(used) {}

    /// A cell for each of the key's values, from each cell so far. One in which the key has
    /// nothing to change stays one.
    template <typename Value, typename Target, typename Name>
    void cross(const std::string& key, const std::vector<Value>& values,
               Targets<Target> (*targets)(Cell&), Name name) {
        if (values.empty() || targets(cells.front()).empty()) {
            return;
        }
        used_.insert(key);
        if (std::set(values.begin(), values.end()).size() != values.size()) {
            section_.fail(key, "has a value twice. To run everything twice, say repeats = 2");
        }
        budget_.check(cells.size() * values.size(), section_, key);
        std::vector<Cell> crossed;
        for (const Cell& each : cells) {
            for (const Value value : values) {
                Cell& cell = crossed.emplace_back(each);
                for (Target* target : targets(cell)) {
                    *target = value;
                }
                cell.tags[key] = cell.coordinates[key] = name(static_cast<double>(value));
                cell.name += fmt::format(", {} {}", key, cell.tags[key]);
            }
        }
        cells = std::move(crossed);
    }

    std::vector<Cell> cells;

private:
    Section section_;
    CellBudget budget_;
    std::set<std::string>& used_;
};

void countCycles(const Section& test, StreamPlan& stream) {
    const auto cycles = [&](Nanos time) {
        // A rate's period is rounded, and must not make a whole number of cycles one more.
        return static_cast<std::int64_t>(
            std::ceil(static_cast<double>(time) / stream.periodNs - 1e-6));
    };
    stream.warmUpCycles = cycles(stream.warmUp);
    stream.count =
        stream.duration ? std::max<std::int64_t>(1, cycles(*stream.duration)) : stream.count;
    if (stream.count + stream.warmUpCycles > StreamPlan::mostCycles) {
        test.fail(stream.duration ? "duration" : "warm_up",
                  "passes the maximum of a thousand million cycles");
    }
}

} // namespace

void CellBudget::check(std::size_t more, const Section& section, std::string_view key) const {
    constexpr std::size_t mostBytes = std::size_t{32} << 20;
    if (cells + more > Plan::mostCells) {
        section.fail(key, fmt::format("passes the maximum of {} runs", Plan::mostCells));
    }
    if (bytes + more * bytesEach > mostBytes) {
        section.fail(key, "makes the plan too large: its runs' settings pass 32 MiB in all");
    }
}

std::vector<Cell> sweep(const Section& whole, const Cell& base, const CellBudget& budget,
                        std::set<std::string>& used) {
    const Section section = whole.table("sweep");
    section.allow(keysOf("sweep"));
    Sweeper sweeper(section, base, budget, used);
    sweeper.cross("period", section.periods("period"), periods, formatExactDuration);
    sweeper.cross("payload",
                  section.integers("payload", StreamPlan::leastPayload, StreamPlan::mostPayload),
                  payloads, [](double bytes) { return fmt::format("{}", std::lround(bytes)); });
    sweeper.cross("rate", section.bitRates("rate"), rates, formatBitRate);
    for (const auto& [key, targets] :
         {std::pair("margin", &margins), std::pair("delta", &deltas)}) {
        if (section.has(key) && targets(sweeper.cells.front()).empty()) {
            section.fail(key, "has nothing to change: it needs launch_time = true and an etf");
        }
        sweeper.cross(key, section.durations(key, 0, nanosPerSecond), targets, formatExactDuration);
    }
    std::vector<Cell> cells = std::move(sweeper.cells);
    if (section.has("margin") || section.has("delta")) {
        // etf holds no frame that comes later than delta before its launch time.
        std::erase_if(cells, [](Cell& cell) {
            return !margins(cell).empty() && !deltas(cell).empty() &&
                   *margins(cell).front() <= *deltas(cell).front();
        });
        if (cells.empty()) {
            section.fail("margin", "is never above delta, so no frame would be held");
        }
    }
    for (Cell& cell : cells) {
        for (StreamPlan& stream : cell.streams) {
            countCycles(whole.table("test"), stream);
        }
    }
    return cells;
}

} // namespace takt::lab

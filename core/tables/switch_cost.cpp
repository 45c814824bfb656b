#include "core/tables/switch_cost.h"

#include "core/measure/campaigns.h"
#include "core/model/error.h"
#include "core/tables/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace takt {
namespace {

constexpr std::int64_t udpBytes = 8;
constexpr std::int64_t ethernetBytes = 14 + 4;
constexpr std::int64_t vlanBytes = 4;
constexpr std::int64_t leastFrameBytes = 64;
constexpr std::int64_t preambleBytes = 8;
constexpr std::int64_t usualMtu = 1500;

std::string setting(const Run& run, const std::string& key) {
    return run.settings.value("", key).value_or("");
}

struct Framing {
    std::int64_t payload = 0;
    bool ipv6 = false;
    bool vlan = false;

    std::int64_t packetBytes() const { return payload + udpBytes + (ipv6 ? 40 : 20); }
    std::int64_t frameBytes() const {
        return packetBytes() + ethernetBytes + (vlan ? vlanBytes : 0);
    }
    std::string words() const {
        return fmt::format("{} bytes of UDP over {}{}", payload, ipv6 ? "IPv6" : "IPv4",
                           vlan ? " with a VLAN tag" : "");
    }
    bool operator==(const Framing&) const = default;
};

Framing framingOf(const Picked& picked, const LinkOptions& link) {
    const Run& run = picked.run;
    if (!isMeasured(picked) || picked.measurement().metric != Metric::roundTrip) {
        throw InputError(fmt::format("The cost of a switch needs two round trips, and what is "
                                     "chosen in '{}' is not one.",
                                     run.name));
    }
    if (!picked.measurement().summary.statistics.min) {
        throw InputError(fmt::format("No reply came in '{}', so it has no round trip.", run.name));
    }
    const std::optional<std::int64_t> payload = wholeNumber(setting(run, "payload_bytes"));
    if (!payload || *payload < 0 || *payload > 65'535) {
        throw InputError(fmt::format("The set-up of '{}' does not give its payload, so its time on "
                                     "the wire is unknown.",
                                     run.name));
    }
    const bool tagged = leadingNumber(setting(run, "vlan")).has_value();
    return {*payload, std::ranges::count(setting(run, "destination"), ':') > 1,
            link.vlan || tagged};
}

std::optional<std::int64_t> rateOf(const Run& run) {
    const auto megabits = run.settings.number(setting(run, "sender"), "speed");
    return megabits > 0 && megabits <= 1'000'000 ? std::optional(*megabits * 1'000'000)
                                                 : std::nullopt;
}

std::int64_t rateFromSetup(const Run& without, const Run& with) {
    const std::optional<std::int64_t> before = rateOf(without);
    const std::optional<std::int64_t> after = rateOf(with);
    if (!after) {
        throw InputError(fmt::format("The set-up of '{}' does not give the link's rate. Give the "
                                     "rate (--rate), such as 100Mbit or 1Gbit.",
                                     with.name));
    }
    if (before && before != after) {
        throw InputError(fmt::format("The link ran at {} in '{}' and at {} in '{}', so more than "
                                     "the switch differs. Measure "
                                     "both at one rate.",
                                     formatBitRate(static_cast<double>(*before)), without.name,
                                     formatBitRate(static_cast<double>(*after)), with.name));
    }
    return *after;
}

void addCaveats(SwitchCost& cost, const std::array<Picked, 2>& runs, const Framing& framing) {
    if (framing.packetBytes() > usualMtu) {
        cost.notes.emplace_back("The packet is taken to be one jumbo frame. If it went in "
                                "fragments, the time on the wire is too high.");
    }
    if (cost.median.cost < 0) {
        cost.notes.emplace_back("A negative cost means that the runs are swapped, the rate is too "
                                "low, or the switch forwards a frame before its end has arrived.");
    }
    if (runs[0].measurement().recipe && runs[1].measurement().recipe &&
        runs[0].measurement().recipe->timeColumn != runs[1].measurement().recipe->timeColumn) {
        cost.notes.emplace_back("The two round trips are between different kinds of timestamp.");
    }
    for (const Picked& picked : runs) {
        if (const auto lost = picked.measurement().summary.lost; lost > 0) {
            cost.notes.push_back(fmt::format("{} lost {}.", picked.run.name, formatCount(*lost)));
        }
    }
    std::ranges::copy(comparisonNotes(runs), std::back_inserter(cost.notes));
}

} // namespace

SwitchCost switchCost(const Picked& without, const Picked& with, const LinkOptions& link) {
    if (without.run.id && without.run.id == with.run.id) {
        throw InputError("The cost of a switch needs two runs: one without it, and one with it.");
    }
    const Framing direct = framingOf(without, link);
    const Framing framing = framingOf(with, link);
    if (direct != framing) {
        throw InputError(fmt::format("The runs sent different frames: {} in '{}', and {} in '{}'. "
                                     "Measure both with the same payload and headers.",
                                     direct.words(), without.run.name, framing.words(),
                                     with.run.name));
    }
    SwitchCost cost{.payloadBytes = framing.payload,
                    .wireBytes = std::max(framing.frameBytes(), leastFrameBytes) + preambleBytes,
                    .bitsPerSecond = link.bitsPerSecond ? *link.bitsPerSecond
                                                        : rateFromSetup(without.run, with.run)};
    const auto rate = static_cast<double>(cost.bitsPerSecond);
    cost.wireNs = 2 * static_cast<double>(cost.wireBytes) * 8 * 1e9 / rate;
    const auto statistic = [&](std::optional<double> Statistics::*which) {
        const std::optional<double> before = without.measurement().summary.statistics.*which;
        const std::optional<double> after = with.measurement().summary.statistics.*which;
        return SwitchCost::Statistic{before, after,
                                     before && after ? std::optional(*after - *before - cost.wireNs)
                                                     : std::nullopt};
    };
    cost.min = statistic(&Statistics::min);
    cost.median = statistic(&Statistics::p50);
    cost.mean = statistic(&Statistics::mean);
    cost.notes = {
        fmt::format("Cost = {} − {} − the added time on the wire. It is for the round trip, which "
                    "passes the switch twice.",
                    runLabel(with.run), runLabel(without.run)),
        fmt::format("Time on the wire = 2 × ({} + {}) bytes × 8 ÷ {} = {}, for {}, with {}FCS and "
                    "preamble. The rate is {}.",
                    framing.payload, cost.wireBytes - framing.payload, formatBitRate(rate),
                    formatDuration(cost.wireNs), framing.words(),
                    framing.frameBytes() < leastFrameBytes ? "padding to 64 bytes, " : "",
                    link.bitsPerSecond ? "as given" : "from the set-up")};
    addCaveats(cost, {without, with}, framing);
    return cost;
}

Table switchCostTable(const SwitchCost& cost) {
    Table table{.header = {"Round trip (ns)", "Min", "Median", "Mean"}, .notes = cost.notes};
    const auto cell = [](const std::optional<double>& ns) {
        return ns ? TableCell::number(*ns, formatNumber(*ns)) : TableCell::unknown();
    };
    const auto row = [&](const char* label, std::optional<double> SwitchCost::Statistic::*part) {
        return std::vector<TableCell>{
            {label}, cell(cost.min.*part), cell(cost.median.*part), cell(cost.mean.*part)};
    };
    const TableCell wire = cell(cost.wireNs);
    table.rows = {row("With the switch", &SwitchCost::Statistic::with),
                  row("Without it", &SwitchCost::Statistic::without),
                  {{"Added time on the wire"}, wire, wire, wire},
                  row("Cost of the switch", &SwitchCost::Statistic::cost)};
    return table;
}

} // namespace takt

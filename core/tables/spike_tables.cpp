#include "core/tables/spike_tables.h"

#include "core/measure/campaigns.h"
#include "core/measure/causes/blame.h"
#include "core/measure/setup_comparison.h"
#include "core/tables/comparison.h"
#include "core/tables/setting_words.h"
#include "core/tables/spike_words.h"

#include <fmt/format.h>

#include <cmath>

namespace takt {
namespace {

bool isRankable(const Picked& picked) {
    return picked.run.state != RunState::failed && !picked.run.measurements.empty() &&
           picked.run.spikes.value().trigger;
}

double latePerMillion(const Picked& picked) {
    const std::int64_t cycles = picked.measurement().summary.statistics.count.value_or(0);
    return 1e6 * static_cast<double>(picked.run.spikes.value().total()) /
           static_cast<double>(std::max<std::int64_t>(cycles, 1));
}

/// In any stream that was watched.
std::optional<double> worstOf(const Picked& picked) {
    std::optional<double> worst = picked.measurement().summary.statistics.max;
    for (const SpikeGroup& group : picked.run.spikes.value().groups) {
        worst = std::max(worst, std::optional(static_cast<double>(group.worst)));
    }
    return worst;
}

/// Their rates of late cycles differ by less than twice what counting alone would give.
bool isTooClose(const Picked& one, const Picked& other) {
    const auto error = [](const Picked& each) {
        return latePerMillion(each) /
               std::sqrt(std::max(static_cast<double>(each.run.spikes->total()), 1.0));
    };
    return std::abs(latePerMillion(one) - latePerMillion(other)) <=
           2 * std::hypot(error(one), error(other));
}

/// Of those that a plan asked for, in either run.
std::string differencesFrom(const Run& worst, const Run& run) {
    const ComparableSetup base(worst);
    const ComparableSetup own(run);
    std::map<std::string, Setting> asked;
    for (const ComparableSetup* setup : {&own, &base}) {
        for (const auto& [name, setting] : setup->settings()) {
            if (setting.asked) {
                asked.emplace(name, setting);
            }
        }
    }
    std::vector<std::string> changes;
    for (const auto& [name, setting] : asked) {
        if (base.token(name) != own.token(name)) {
            changes.push_back(
                settingTitle(setting) +
                (own.text(name) ? " " + settingValue(setting, *own.text(name)) : " not set"));
        }
    }
    for (const auto& [key, value] : run.campaign ? run.campaign->coordinates : KeyValues()) {
        if (key != "configuration" && worst.campaign && worst.campaign->coordinates.contains(key) &&
            worst.campaign->coordinates.at(key) != value) {
            changes.push_back(fmt::format("{} {}", key, value));
        }
    }
    return fmt::format("{}", fmt::join(changes, "; "));
}

} // namespace

Table causeTable(const Run& run) {
    Table table{.header = {"Late cycles", "Cause", "Worst", "At frame", "What to try"},
                .definitions = {{"What to try", "The names are those of a plan's keys."}}};
    if (!run.spikes) {
        return table;
    }
    const auto share = [&](std::int64_t count) {
        return TableCell::number(static_cast<double>(count),
                                 formatCount(count) + " of " + formatCount(run.spikes->total()));
    };
    for (const SpikeGroup& group : run.spikes->groups) {
        const bool untraced = group.cause == Cause::unknown && !run.provenance.traceThreshold;
        table.rows.push_back(
            {share(group.count),
             {groupTitle(group)},
             TableCell::duration(group.worst),
             TableCell::count(group.worstFrame),
             {untraced ? "Trace the kernel, with trace." : remedyFor(group).words}});
    }
    if (run.spikes->passedOver > 0) {
        table.rows.push_back(
            {share(run.spikes->passedOver),
             {"not looked at, as they came too often"},
             TableCell::unknown(),
             TableCell::unknown(),
             {run.provenance.observing ? "Raise the trigger."
                                       : "Raise the trace's threshold, or its keep."}});
    }
    return table;
}

Table spikeTable(std::span<const Spike> spikes) {
    Table table{.header = {"Late frame", "Late by", "Cause", "CPU", "Held by", "For"},
                .definitions = {{"Late by", "From when the cycle was due until its work was done."},
                                {"Held by", "What had the CPU instead, or woke the thread."}}};
    for (const Spike& spike : spikes) {
        std::optional<Culprit> culprit = spike.blame.culprit;
        if (const std::vector<Culprit> holders = culpritsOf(spike);
            spike.blame.cause == Cause::unknown && !spike.blame.lack && !holders.empty()) {
            culprit = holders[0];
        }
        table.rows.push_back(
            {TableCell::count(spike.frame),
             TableCell::duration(spike.late),
             {.text = causeTitle(spike.blame.cause), .definition = spikeWords(spike)},
             spike.cpu ? TableCell{fmt::format("{} ({})", *spike.cpu, spike.device)}
                       : TableCell::unknown(),
             culprit ? TableCell{culprit->name} : TableCell::unknown(),
             culprit ? TableCell::duration(culprit->time) : TableCell::unknown()});
        if (spikes[0].observed) {
            const Spike::Observed own = spike.observed.value_or(Spike::Observed());
            table.rows.back().push_back({(own.outbound ? "sent: " : "received: ") + own.stream});
        }
    }
    if (!spikes.empty() && spikes[0].observed) {
        table.header.emplace_back("Stream");
    }
    return table;
}

Table payloadTable(const Spike& spike) {
    constexpr std::size_t digitsInGroup = 8;
    Table table{.header = {"Since it was due", "Direction", "Bytes"}};
    for (std::size_t index = 0; index < std::min(spike.payloads.size(), spike.frames.size());
         ++index) {
        std::string bytes;
        for (std::size_t at = 0; at < spike.payloads[index].size(); at += digitsInGroup) {
            bytes += spike.payloads[index].substr(at, digitsInGroup) + " ";
        }
        const Spike::KeptFrame& frame = spike.frames[index];
        table.rows.push_back(
            {TableCell::duration(frame.time), {frame.outbound ? "sent" : "received"}, {bytes}});
    }
    return table;
}

std::vector<Picked> rankedRuns(std::span<const Picked> runs) {
    std::vector<Picked> ranked;
    std::ranges::copy_if(runs, std::back_inserter(ranked), [&](const Picked& each) {
        return each.run.spikes && each.run.provenance.observing &&
               supersederOf(each.run, runs) == nullptr;
    });
    std::ranges::stable_sort(ranked, {}, [](const Picked& each) {
        return isRankable(each) ? std::tuple(false, latePerMillion(each), worstOf(each))
                                : std::tuple(true, 0.0, std::optional<double>());
    });
    return ranked;
}

Table rankingTable(std::span<const Picked> runs) {
    const std::vector<Picked> ranked = rankedRuns(runs);
    Table table{.header = {"Best first", "Late cycles", "Per million", "Worst", "Main cause",
                           "Differs from the worst in"},
                .definitions = {
                    {"Late cycles", "In every stream that was watched, so late replies count too."},
                    {"Per million", "Of the main stream's cycles."},
                    {"Worst", "In any stream that was watched."}}};
    if (ranked.size() < 2) {
        return table;
    }
    if (ranked[0].run.origin != Origin::measured) {
        table.header[0] += " (" + std::string(originKey(ranked[0].run.origin)) + ")";
    }
    const auto unranked = std::ranges::find_if_not(ranked, isRankable);
    for (const Picked& each : ranked) {
        const Run& run = each.run;
        const SpikeCensus& census = run.spikes.value();
        const std::string label =
            run.origin == ranked[0].run.origin && run.state == RunState::complete ? run.name
                                                                                  : runLabel(run);
        if (!isRankable(each)) {
            table.rows.push_back(
                {{label},
                 TableCell::unknown(),
                 TableCell::unknown(),
                 TableCell::unknown(),
                 {.text = run.notices.empty() ? "not measured" : run.notices[0].text,
                  .alarming = true},
                 {}});
            continue;
        }
        table.rows.push_back(
            {{label},
             TableCell::trouble(census.total()),
             TableCell::number(latePerMillion(each), formatNumber(latePerMillion(each))),
             TableCell::duration(worstOf(each)),
             {census.groups.empty() ? "none" : groupTitle(census.groups[0])},
             {differencesFrom(unranked[-1].run, run)}});
        if (std::string& words = table.rows.back().back().text;
            &each != &unranked[-1] && isTooClose(each, unranked[-1])) {
            words += words.empty() ? "Too close to tell" : " (too close to tell)";
        }
    }
    return table;
}

} // namespace takt

#include "core/lab/campaign/agenda.h"

#include "core/model/units.h"

#include <algorithm>
#include <random>

namespace takt::lab {
namespace {

auto needsOf(const Cell& cell) {
    std::map<std::string, KernelRule> kernels;
    for (const auto& [device, tuning] : cell.tuning) {
        if (tuning.kernel) {
            kernels[device] = *tuning.kernel;
        }
    }
    return std::pair(cell.request, kernels);
}

void putInOrder(std::vector<Cell>& cells, bool shuffle, std::uint32_t seed) {
    std::mt19937 random(seed);
    for (auto first = cells.begin(); first != cells.end();) {
        const auto end =
            std::find_if(first, cells.end(), [needs = needsOf(*first)](const Cell& each) {
                return needsOf(each) != needs;
            });
        if (shuffle) {
            std::shuffle(first, end, random);
        }
        std::ranges::stable_sort(first, end, {}, &Cell::repeat);
        first = end;
    }
}

/// Without its name, which the user may have changed.
using Identity = std::tuple<std::string, KeyValues, std::int64_t>;

} // namespace

Agenda makeAgenda(const Plan& plan, std::span<const Run> earlier, std::uint32_t seed) {
    Agenda agenda;
    const auto isOfPlan = [&](const Run& run) {
        return run.campaign && run.campaign->plan == plan.name;
    };
    for (const Run& run : earlier) {
        if (isOfPlan(run)) {
            agenda.campaign = std::max(agenda.campaign, run.campaign->started);
        }
    }
    std::map<Identity, const Run*> done;
    for (const Run& run : earlier) {
        if (isOfPlan(run) && run.state == RunState::complete &&
            run.campaign->started == agenda.campaign) {
            done[{run.campaign->fingerprint, run.campaign->coordinates, run.campaign->repeat}] =
                &run;
        }
    }
    if (agenda.campaign.empty()) {
        agenda.campaign = formatDate(timeNow());
    }
    for (const Cell& cell : plan.cells) {
        if (const auto found = done.find(Identity(cell.fingerprint, cell.coordinates, cell.repeat));
            found != done.end()) {
            agenda.kept.push_back(*found->second);
        } else {
            agenda.cells.push_back(cell);
        }
    }
    putInOrder(agenda.cells, plan.shuffle, seed);
    return agenda;
}

} // namespace takt::lab

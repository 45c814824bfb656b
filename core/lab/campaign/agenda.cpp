#include "core/lab/campaign/agenda.h"

#include "core/model/units.h"

#include <algorithm>
#include <random>

namespace takt::lab {
namespace {

std::string valueOf(const KeyValues& values, const std::string& key) {
    return values.contains(key) ? values.at(key) : "";
}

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

/// Without its name, which the user may have changed, or a repeat's number, which the first has
/// only once there are several.
std::vector<std::string> identityOf(const KeyValues& tags, const std::string& fingerprint) {
    std::vector<std::string> identity{fingerprint,
                                      tags.contains("repeat") ? tags.at("repeat") : "1"};
    for (const char* key :
         {"configuration", "load", "period", "payload", "rate", "margin", "delta"}) {
        identity.push_back(valueOf(tags, key));
    }
    return identity;
}

} // namespace

Agenda makeAgenda(const Plan& plan, std::span<const Run> earlier, std::uint32_t seed) {
    Agenda agenda;
    const auto isOfPlan = [&](const Run& run) { return valueOf(run.tags, "plan") == plan.name; };
    for (const Run& run : earlier) {
        if (isOfPlan(run)) {
            agenda.campaign = std::max(agenda.campaign, valueOf(run.tags, "campaign"));
        }
    }
    std::map<std::vector<std::string>, const Run*> done;
    for (const Run& run : earlier) {
        if (isOfPlan(run) && run.state == RunState::complete &&
            valueOf(run.tags, "campaign") == agenda.campaign) {
            done[identityOf(run.tags, valueOf(run.setup, fingerprintKey))] = &run;
        }
    }
    if (agenda.campaign.empty()) {
        agenda.campaign = formatDate(timeNow());
    }
    for (const Cell& cell : plan.cells) {
        if (const auto found = done.find(identityOf(cell.tags, cell.fingerprint));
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

#include "core/measure/campaigns.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace takt {
namespace {

/// An imported run is in the one that the user tagged it with.
std::string campaignName(const Run& run) {
    return run.campaign ? run.campaign->started : tagOf(run, "campaign");
}

/// Not that of the newest run, which may be an old campaign's that was resumed.
std::optional<std::string> lastCampaign(const std::vector<Run>& runs) {
    std::set<std::string> seen;
    std::optional<std::string> last;
    for (const Run& run : runs) {
        if (const std::string name = campaignName(run); !name.empty() && seen.insert(name).second) {
            last = name;
        }
    }
    return last;
}

} // namespace

std::string tagOf(const Run& run, const std::string& key) {
    const auto found = run.tags.find(key);
    return found != run.tags.end() ? found->second : std::string();
}

bool isMeasured(const Picked& picked) {
    return picked.run.state != RunState::running && picked.index < picked.run.measurements.size();
}

std::vector<Run> runsWhere(std::vector<Run> runs, KeyValues wanted) {
    const auto keep = [&](const std::string& key, const std::string& value) {
        std::erase_if(runs, [&](const Run& run) {
            return !run.tags.contains(key) || run.tags.at(key) != value;
        });
    };
    const auto campaign = wanted.extract("campaign");
    for (const auto& [key, value] : wanted) {
        keep(key, value);
    }
    if (const auto last =
            campaign && campaign.mapped() == "last" ? lastCampaign(runs) : std::nullopt) {
        std::erase_if(runs, [&](const Run& run) { return campaignName(run) != last; });
    } else if (campaign) {
        keep("campaign", campaign.mapped());
    }
    return runs;
}

bool isOfCampaign(const Run& run) {
    return run.campaign && !run.campaign->started.empty();
}

bool sameCampaign(const Run& a, const Run& b) {
    return isOfCampaign(a) && b.campaign && a.campaign->started == b.campaign->started &&
           a.campaign->plan == b.campaign->plan;
}

std::vector<std::string> tagKeys(std::span<const Picked> runs) {
    std::set<std::string> rest;
    for (const Picked& picked : runs) {
        for (const auto& tag : picked.run.tags) {
            rest.insert(tag.first);
        }
    }
    std::vector<std::string> keys;
    for (const char* key : {"configuration", "load", "period", "payload", "rate", "plan"}) {
        if (rest.erase(key) > 0) {
            keys.emplace_back(key);
        }
    }
    keys.insert(keys.end(), rest.begin(), rest.end());
    return keys;
}

bool differIn(std::span<const Picked> runs, const std::string& key) {
    return std::ranges::any_of(runs, [&](const Picked& each) {
        return tagOf(each.run, key) != tagOf(runs.front().run, key);
    });
}

std::vector<std::size_t> planOrder(std::span<const Picked> runs) {
    std::vector<std::size_t> order(runs.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        const Run& run = runs[index].run;
        const auto position = run.campaign ? run.campaign->place : std::nullopt;
        return std::pair(position.value_or(std::numeric_limits<std::int64_t>::max()), run.id);
    });
    return order;
}

const Run* supersederOf(const Run& run, std::span<const Picked> runs) {
    if (run.state != RunState::partial && run.state != RunState::failed) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(runs, [&](const Picked& other) {
        return other.run.state == RunState::complete && sameCampaign(run, other.run) &&
               other.run.campaign->coordinates == run.campaign->coordinates &&
               other.run.campaign->repeat == run.campaign->repeat;
    });
    return found != runs.end() ? &found->run : nullptr;
}

} // namespace takt

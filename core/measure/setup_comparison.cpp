#include "core/measure/setup_comparison.h"

#include "core/model/private_text.h"

#include <algorithm>

namespace takt {

constexpr std::string_view warningKey = "doctor_warning_";

void addDeviceWarning(Run& run, const std::string& device, const std::string& words) {
    run.settings.setIncidental(
        device, std::string(warningKey) + std::to_string(deviceWarnings(run).size()), words);
}

std::vector<std::string> deviceWarnings(const Run& run) {
    std::vector<std::string> warnings;
    for (const Setting& each : run.settings) {
        if (each.key.starts_with(warningKey)) {
            warnings.push_back(each.scope + ": " + each.inForce());
        }
    }
    return warnings;
}

std::map<std::string, Setting> wholeSetup(const Run& run) {
    std::map<std::string, Setting> all;
    for (const Setting& each : run.settings) {
        if (!each.key.starts_with(warningKey)) {
            all.emplace(each.name(), each);
        }
    }
    const auto add = [&](const char* key, const std::optional<std::string>& value,
                         bool incidental = false) {
        if (value) {
            all[key] = {.key = key, .before = value, .incidental = incidental};
        }
    };
    const auto digits = [](std::optional<std::int64_t> value) {
        return value ? std::optional(std::to_string(*value)) : std::nullopt;
    };
    const Provenance& own = run.provenance;
    add("stamp_source", own.timestampSource);
    add("stamped_by", own.timestampedBy);
    add("trace_threshold_ns", digits(own.traceThreshold));
    add("counters_every_ns", digits(own.countersEvery));
    // How much is locked varies from run to run, and is incidental.
    if (run.settings.number("", "locked_memory_kb") > 0) {
        add("memory_locked", "yes");
    }
    add("content", own.content, true);
    add("capture_drops", digits(own.captureDrops), true);
    add("attached", own.attached, true);
    add("samples_dropped", own.samplesDropped, true);
    if (own.pairing) {
        add("paired",
            own.pairing->laterFile ? "with " + *own.pairing->laterFile : "within one capture");
    }
    if (own.expectsTapFile) {
        add("capture", "tap-file");
    }
    if (run.campaign) {
        add("place_in_plan", digits(run.campaign->place), true);
        add("runs_in_plan", digits(run.campaign->runsInPlan), true);
    }
    if (run.campaign && !run.campaign->fingerprint.empty()) {
        add("plan_fingerprint", run.campaign->fingerprint, true);
    }
    return all;
}

ComparableSetup::ComparableSetup(const Run& run) : settings_(wholeSetup(run)) {
    std::erase_if(settings_, [](const auto& each) { return each.second.incidental; });
}

std::optional<std::string> ComparableSetup::text(const std::string& name) const {
    const auto found = settings_.find(name);
    if (found == settings_.end()) {
        return std::nullopt;
    }
    const std::optional<std::string> then = found->second.changedTo();
    return found->second.inForce() + (then ? ", then " + *then : "");
}

std::optional<std::string> ComparableSetup::token(const std::string& name) const {
    const auto found = settings_.find(name);
    if (!isCommandKey(name)) {
        return found != settings_.end() ? "=" + *text(name) : "";
    }
    if (found == settings_.end() || !found->second.before) {
        const bool unrecorded =
            name.ends_with(commandRunSuffix) && settings_.contains(name.substr(0, name.rfind('.')));
        return unrecorded ? std::nullopt : std::optional<std::string>("");
    }
    const Setting& command = found->second;
    const std::optional<std::string> before = digestIn(*command.before);
    const std::optional<std::string> then = command.after ? digestIn(*command.after) : before;
    return before && then ? std::optional(*before + *then) : std::nullopt;
}

std::vector<std::string> settingsChanged(const Run& before, const Run& after) {
    const ComparableSetup old(before);
    const ComparableSetup fresh(after);
    std::map<std::string, Setting> either = old.settings();
    either.insert(fresh.settings().begin(), fresh.settings().end());
    std::vector<std::string> changes;
    for (const auto& [name, setting] : either) {
        const std::optional<std::string> was = old.token(name);
        const std::optional<std::string> is = fresh.token(name);
        // A round that began late is shorter.
        if (was && is && was != is && setting.key != "count") {
            changes.push_back(name +
                              (fresh.text(name) ? " became " + *fresh.text(name) : " is gone"));
        }
    }
    return changes;
}

} // namespace takt

#include "core/store/format_1/setup.h"

#include "core/model/units.h"

#include <algorithm>
#include <array>

namespace takt::format_1 {
namespace {

std::optional<std::string> takeText(KeyValues& values, const char* key) {
    auto entry = values.extract(key);
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

std::optional<std::int64_t> takeNumber(KeyValues& values, const char* key) {
    return wholeNumber(takeText(values, key).value_or(""));
}

Provenance takeProvenance(KeyValues& setup) {
    using enum Provenance::Source;
    // A probe's recording has the number of its format there.
    Provenance provenance{.source = !setup.contains("format")         ? frames
                                    : wholeNumber(setup.at("format")) ? recording
                                                                      : results,
                          .timestampSource = takeText(setup, "stamp_source"),
                          .timestampedBy = takeText(setup, "stamped_by"),
                          .content = takeText(setup, "content"),
                          .captureDrops = takeNumber(setup, "capture_drops"),
                          .expectsTapFile = takeText(setup, "capture").has_value(),
                          .attached = takeText(setup, "attached"),
                          .traceThreshold = takeNumber(setup, "trace_threshold_ns"),
                          .countersEvery = takeNumber(setup, "counters_every_ns"),
                          .samplesDropped = takeText(setup, "samples_dropped")};
    if (const std::optional<std::string> paired = takeText(setup, "paired")) {
        constexpr std::string_view with = "with ";
        provenance.pairing = {paired->starts_with(with) ? std::optional(paired->substr(with.size()))
                                                        : std::nullopt};
    }
    return provenance;
}

std::optional<CampaignPlace> takePlace(KeyValues& setup, KeyValues tags) {
    if (!setup.contains("place_in_plan") && !tags.contains("campaign") &&
        !tags.contains("monitor")) {
        return std::nullopt;
    }
    CampaignPlace place{.plan = tags["plan"],
                        .started = tags["campaign"],
                        .repeat = takeNumber(tags, "repeat").value_or(1),
                        .place = takeNumber(setup, "place_in_plan"),
                        .runsInPlan = takeNumber(setup, "runs_in_plan"),
                        .fingerprint = takeText(setup, "plan_fingerprint").value_or("")};
    for (const char* key :
         {"configuration", "load", "period", "payload", "rate", "margin", "delta"}) {
        place.coordinates.insert(tags.extract(key));
    }
    if (tags.contains("monitor")) {
        place.round = {tags["monitor"]};
    }
    return place;
}

bool isIncidental(std::string_view key) {
    constexpr std::array keys{
        "achieved",         "achieved_bit_s", "base_time_ns",  "boot_id",          "foreign",
        "locked_memory_kb", "lost",           "phc_frequency", "phc_minus_tai_ns", "realtime_ns",
        "received",         "replied",        "send_failed",   "socket_drops",     "source_port",
        "stream",           "worst_offset_ns"};
    return std::ranges::count(keys, key) > 0;
}

} // namespace

void takeSetup(KeyValues setup, Run& run) {
    run.provenance = takeProvenance(setup);
    run.provenance.isExample =
        run.tags.contains("example") && run.tags.at("example") == "etf-against-normal";
    run.campaign = takePlace(setup, run.tags);
    for (const auto& [whole, value] : setup) {
        const auto reading = whole.ends_with(".after")   ? &Setting::after
                             : whole.ends_with(".asked") ? &Setting::asked
                                                         : &Setting::before;
        const std::string name =
            whole.substr(0, reading != &Setting::before ? whole.rfind('.') : whole.size());
        const std::size_t keyAt = name.rfind('.') + 1;
        Setting& setting =
            run.settings(name.substr(0, keyAt > 0 ? keyAt - 1 : 0), name.substr(keyAt));
        setting.*reading = value;
        setting.incidental = isIncidental(setting.key);
    }
}

} // namespace takt::format_1

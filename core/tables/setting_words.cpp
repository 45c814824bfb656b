#include "core/tables/setting_words.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <algorithm>
#include <array>

namespace takt {
namespace {

/// Those that do not read well with their underscores as blanks.
const std::map<std::string_view, std::string_view> titles{
    {"achieved_bit_s", "rate achieved"},
    {"attached", "attached recording"},
    {"base_time_ns", "base time (ns)"},
    {"clock_pending_ns", "clock correction pending"},
    {"clock_rate_ppb", "clock rate correction"},
    {"clocksource", "clock source"},
    {"counters_every_ns", "counters read every"},
    {"cpu_latency_us", "CPU wake-up latency allowed"},
    {"cpus", "CPUs"},
    {"delta_ns", "etf's delta"},
    {"eee", "Energy-Efficient Ethernet"},
    {"etf_offload", "etf's offload"},
    {"governor", "CPU governor"},
    {"machine", "CPU architecture"},
    {"margin_ns", "margin before launch time"},
    {"command", "probe's command"},
    {"mode", "way of sending"},
    {"mtu", "MTU"},
    {"ntp", "NTP"},
    {"observed", "observed device"},
    {"offset_ns", "offset in the cycle"},
    {"pcp", "VLAN priority (PCP)"},
    {"dscp", "DSCP"},
    {"period_ns", "cycle time"},
    {"phc", "NIC's PTP clock"},
    {"qdisc.root", "root qdisc"},
    {"rt_period_us", "RT throttling period"},
    {"rt_runtime_us", "RT throttling runtime"},
    {"rx_stamps", "receive timestamps"},
    {"scheduler_priority", "real-time priority"},
    {"shield.cpus", "shielded CPUs"},
    {"speed", "link speed (Mbit/s)"},
    {"stamp_source", "timestamp source"},
    {"stamped_by", "timestamps, as the file says"},
    {"stamps", "timestamps"},
    {"stamps_confirmed", "timestamps confirmed"},
    {"synchronised", "clock synchronised"},
    {"tai_offset_s", "TAI ahead of UTC"},
    {"timer_priority", "priority of the timers' threads"},
    {"trace_threshold_ns", "cycles traced if later than"},
    {"tx_stamps", "transmit timestamps"},
    {"txtime", "launch time"},

    {"vlan", "VLAN"},
    {"warm_up_cycles", "warm-up cycles"}};

struct Suffix {
    std::string_view ending;
    /// 0 unless it is a time.
    double ns;
    const char* unit = "";
};

const Suffix* suffixOf(std::string_view key) {
    static constexpr std::array<Suffix, 7> all{{{"_bit_s", 0, " bit/s"},
                                                {"_ns", 1},
                                                {"_us", 1e3},
                                                {"_s", 1e9},
                                                {"_bytes", 0, " bytes"},
                                                {"_kb", 0, " kB"},
                                                {"_ppb", 0, " ppb"}}};
    const auto* found =
        std::ranges::find_if(all, [&](const Suffix& each) { return key.ends_with(each.ending); });
    return found != all.end() && key != "base_time_ns" ? found : nullptr;
}

} // namespace

std::string settingTitle(const Setting& setting) {
    std::string title = setting.key;
    if (const auto known = titles.find(title); known != titles.end()) {
        title = known->second;
    } else {
        const Suffix* suffix = suffixOf(title);
        title.resize(title.size() - (suffix != nullptr ? suffix->ending.size() : 0));
        std::ranges::replace_if(
            title, [](char each) { return each == '_' || each == '.'; }, ' ');
    }
    const std::string scope =
        setting.scope.starts_with("load.") ? "load " + setting.scope.substr(5) : setting.scope;
    return scope.empty()   ? (title.starts_with("etf") ? title : capitalised(title))
           : title.empty() ? scope
                           : scope + ": " + title;
}

std::string settingValue(const Setting& setting, const std::string& value) {
    const Suffix* suffix = suffixOf(setting.key);
    const std::optional<std::int64_t> number = wholeNumber(value);
    if (suffix == nullptr || !number) {
        return value;
    }
    if (setting.key == "rt_runtime_us" && *number < 0) {
        return "no limit";
    }
    return suffix->ns > 0 ? formatExactDuration(static_cast<double>(*number) * suffix->ns)
                          : formatCount(*number) + suffix->unit;
}

bool isBookkeeping(const Setting& setting) {
    constexpr std::array<std::string_view, 8> keys{
        "boot_id",          "boot_time_ns", "content", "place_in_plan",
        "plan_fingerprint", "runs_in_plan", "stream",  "source_port"};
    return std::ranges::count(keys, setting.key) > 0;
}

} // namespace takt

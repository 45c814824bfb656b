#include "core/model/private_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view digestLabel = "digest ";
constexpr std::size_t digestLength = digestLabel.size() + 4;

// One that ends in a full stop stands for all of that module's.
constexpr std::string_view timingNames =
    " acpi_irq_nobalance amd_iommu amd_pstate audit clocksource clocksource. console cpufreq."
    " cpuidle. default_hugepagesz efi highres hpet hugepages hugepagesz i915.enable_dc"
    " i915.enable_rc6 idle ignore_loglevel init_on_alloc init_on_free intel_idle. intel_iommu"
    " intel_pstate iommu iommu. irqaffinity irqpoll isolcpus kpti kthread_cpus l1tf loglevel"
    " maxcpus mce mds mitigations nmi_watchdog no_timer_check noapic nohalt nohlt nohz nohz_full"
    " noirqdebug nolapic nopti nosmp nosmt nosoftlockup nospectre_v1 nospectre_v2 notsc nowatchdog"
    " nr_cpus numa_balancing pcie_aspm pcie_aspm. pcie_port_pm preempt processor. psi pti quiet"
    " rcu_nocb_poll rcu_nocbs rcupdate. rcutree. retbleed skew_tick spec_store_bypass_disable"
    " spectre_v2 threadirqs transparent_hugepage tsc tsx workqueue. ";

/// A CRC-16, on purpose. A long hash would confirm a guessed password, however slow it was to
/// compute; one guess in 65,536 fits this. Being linear, it tells hardly more of a password that
/// several commands repeat, and it always shows a change of one or two adjacent characters.
unsigned checksumOf(std::string_view text) {
    constexpr unsigned polynomial = 0x1021;
    unsigned sum = 0xFFFF;
    for (const char letter : text) {
        sum ^= unsigned{static_cast<unsigned char>(letter)} << 8U;
        for (int bit = 0; bit < 8; ++bit) {
            sum = ((sum << 1U) ^ ((sum & 0x8000U) != 0 ? polynomial : 0)) & 0xFFFFU;
        }
    }
    return sum;
}

bool bearsOnTiming(std::string_view parameter) {
    std::string name(parameter.substr(0, parameter.find('=')));
    // The kernel takes the two for the same.
    std::ranges::replace(name, '-', '_');
    const auto listed = [](const std::string& word) {
        return word.find(' ') == nowhere && timingNames.find(" " + word + " ") != nowhere;
    };
    return listed(name) || listed(name.substr(0, name.find('.') + 1));
}

} // namespace

std::string commandRecord(std::string_view text, bool withText) {
    const std::string digest = fmt::format("{}{:04x}", digestLabel, checksumOf(text));
    return withText && !text.empty() ? fmt::format("{} ({})", text, digest) : digest;
}

std::optional<std::string> digestIn(std::string_view record) {
    const std::size_t withBrackets = digestLength + 3;
    if (record.size() > withBrackets) {
        const std::string_view text = record.substr(0, record.size() - withBrackets);
        return record == commandRecord(text, true) ? std::optional(commandRecord(text))
                                                   : std::nullopt;
    }
    return record.size() == digestLength && record.starts_with(digestLabel)
               ? std::optional(std::string(record))
               : std::nullopt;
}

bool isCommandKey(std::string_view key) {
    key.remove_suffix(key.ends_with(commandRunSuffix) ? commandRunSuffix.size() : 0);
    const std::string_view stem = key.substr(0, key.find_last_not_of("0123456789") + 1);
    return stem != key && stem.ends_with(".command.");
}

std::string timingParameters(std::string_view commandLine) {
    std::string kept;
    while (!commandLine.empty()) {
        std::size_t end = 0;
        for (bool quoted = false; end < commandLine.size() &&
                                  (quoted || static_cast<unsigned char>(commandLine[end]) > ' ');
             ++end) {
            quoted = quoted != (commandLine[end] == '"');
        }
        const std::string_view parameter = commandLine.substr(0, end);
        // The rest is for init.
        if (parameter == "--") {
            break;
        }
        // None of them needs quotation marks, and one left open would take in all that follows.
        if (parameter.find('"') == nowhere && bearsOnTiming(parameter)) {
            kept.append(kept.empty() ? "" : " ").append(parameter);
        }
        commandLine.remove_prefix(std::min(end + 1, commandLine.size()));
    }
    return kept.empty() ? "(nothing that bears on timing)" : kept;
}

} // namespace takt

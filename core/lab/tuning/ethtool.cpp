#include "core/lab/tuning/ethtool.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <map>

namespace takt::lab {
namespace {

std::optional<std::string> firstWordAfter(const std::string& output, const std::string& label) {
    const Words words = wordsOf(afterLabel(output, label).value_or(""));
    return words.empty() || words[0] == "n/a" ? std::nullopt : std::optional(words[0]);
}

std::set<std::string> linkModes(const std::string& output, const std::string& label) {
    std::set<std::string> modes;
    const std::size_t at = output.find(label);
    for (const std::string& word :
         wordsOf(at == std::string::npos ? "" : output.substr(at + label.size()))) {
        if (word.find("base") == std::string::npos) {
            break;
        }
        modes.insert(word);
    }
    return modes;
}

} // namespace

std::optional<std::string> readChannels(const std::string& output, const std::string& key) {
    const std::string current =
        lowerCase(output.substr(std::min(output.find("Current hardware"), output.size())));
    return firstWordAfter(current, key + ":");
}

std::optional<std::string> readCoalescing(const std::string& output, const std::string& key) {
    if (key == "adaptive-rx" || key == "adaptive-tx") {
        const auto value = wordAfter(afterLabel(output, "Adaptive").value_or(""),
                                     key == "adaptive-rx" ? "RX:" : "TX:");
        return value == "n/a" ? std::nullopt : value;
    }
    return firstWordAfter(output, key + ":");
}

std::optional<std::string> readOffload(const std::string& output, const std::string& key) {
    // ethtool takes short names, and prints long ones.
    static const std::map<std::string, std::string> longNames{
        {"rx", "rx-checksumming"},
        {"tx", "tx-checksumming"},
        {"sg", "scatter-gather"},
        {"tso", "tcp-segmentation-offload"},
        {"gso", "generic-segmentation-offload"},
        {"gro", "generic-receive-offload"},
        {"lro", "large-receive-offload"},
        {"rxvlan", "rx-vlan-offload"},
        {"txvlan", "tx-vlan-offload"},
        {"ntuple", "ntuple-filters"},
        {"rxhash", "receive-hashing"}};
    const auto found = longNames.find(key);
    return firstWordAfter(output, (found != longNames.end() ? found->second : key) + ":");
}

std::optional<std::string> readEee(const std::string& output, const std::string&) {
    const std::optional<std::string> status = firstWordAfter(output, "EEE status:");
    if (status != "enabled" && status != "disabled") {
        return std::nullopt;
    }
    return status == "enabled" ? "on" : "off";
}

LinkSettings parseLinkSettings(const std::string& output) {
    const std::optional<std::int64_t> speed =
        leadingNumber(afterLabel(output, "Speed:").value_or(""));
    return {.speedMbit = speed > 0 ? speed : std::nullopt,
            .halfDuplex = afterLabel(output, "Duplex:") == "Half",
            .negotiated = afterLabel(output, "Auto-negotiation:") == "on",
            .supportedModes = linkModes(output, "Supported link modes:"),
            .advertisedModes = linkModes(output, "Advertised link modes:")};
}

std::optional<Words> LinkSettings::arguments() const {
    if (!negotiated) {
        return speedMbit
                   ? std::optional(Words{"autoneg", "off", "speed", std::to_string(*speedMbit),
                                         "duplex", halfDuplex ? "half" : "full"})
                   : std::nullopt;
    }
    Words words{"autoneg", "on"};
    // No modes is a driver that does not report them. Advertising none would end the link.
    if (!advertisedModes.empty() && advertisedModes != supportedModes) {
        words.emplace_back("advertise");
        for (const std::string& mode : supportedModes) {
            words.insert(words.end(), {mode, advertisedModes.contains(mode) ? "on" : "off"});
        }
    }
    return words;
}

} // namespace takt::lab

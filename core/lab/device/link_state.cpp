#include "core/lab/device/link_state.h"

#include "core/model/units.h"

#include <arpa/inet.h>
#include <fmt/core.h>

namespace takt::lab {

LinkState LinkState::parse(const std::string& output) {
    const std::optional<std::string> state = afterLabel(output, "state=");
    LinkState link{.up = state == "up",
                   .unsteady = state == "unsteady",
                   .disabled = afterLabel(output, "enabled=") == "no",
                   .carrierChanges =
                       leadingNumber(afterLabel(output, "carrier_changes=").value_or(""))};
    for (const std::string& line : linesOf(output)) {
        if (const Words words = wordsOf(afterLabel(line, "address=").value_or(""));
            words.size() == 2) {
            link.addresses.push_back({words[0], words[1]});
        }
    }
    return link;
}

LinkState LinkState::read(Device& device, Nanos steady, Nanos timeout, const Progress& progress) {
    const std::optional<std::string>& interface = device.plan().interface;
    const Command command = Device::probeCommand(
        interface ? linkArguments(*interface, steady, timeout) : Words{"link"});
    GuardLink& link = device.link();
    const CommandResult result =
        link.await(link.ask(TAKT_ASK_START, command.words),
                   device.patience() + std::chrono::nanoseconds(timeout), progress);
    if (result.status != 0) {
        device.fail(Device::describeFailure(command, result));
    }
    return parse(result.out);
}

Words linkArguments(const std::string& interface, Nanos steady, Nanos timeout) {
    const auto time = [](Nanos ns) { return fmt::format("{}ms", ns / 1'000'000); };
    return {"link", "--interface", interface, "--steady", time(steady), "--timeout", time(timeout)};
}

bool inSubnet(const std::string& address, const std::string& subnet) {
    const int family = address.find(':') != std::string::npos ? AF_INET6 : AF_INET;
    std::array<unsigned char, 16> host{};
    std::array<unsigned char, 16> network{};
    const std::size_t slash = subnet.find('/');
    if (slash == std::string::npos || inet_pton(family, address.c_str(), host.data()) != 1 ||
        inet_pton(family, subnet.substr(0, slash).c_str(), network.data()) != 1) {
        return false;
    }
    const auto bits = static_cast<std::size_t>(
        std::clamp<std::int64_t>(leadingNumber(subnet.substr(slash + 1)).value_or(128), 0, 128));
    for (std::size_t bit = 0; bit < bits; ++bit) {
        if (((host.at(bit / 8) ^ network.at(bit / 8)) & (0x80U >> bit % 8)) != 0) {
            return false;
        }
    }
    return true;
}

} // namespace takt::lab

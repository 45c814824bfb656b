#include "core/lab/run/own_commands.h"

#include "core/model/private_text.h"

#include <fmt/core.h>

namespace takt::lab {

void runOwnCommands(Tuner& tuner, const std::vector<OwnCommand>& commands, bool first,
                    const Listener& listener, const Progress& progress) {
    Device& device = tuner.device();
    int number = 0;
    for (const OwnCommand& command : commands) {
        ++number;
        if (command.first != first) {
            continue;
        }
        if (command.undo) {
            tuner.undoLater(Command::own(*command.undo));
        }
        const Command own = Command::own(command.run);
        if (const CommandResult result = tuner.runOwn(own, progress); result.status != 0) {
            if (command.storeText) {
                device.fail(Device::describeFailure(own, result));
            }
            failUnquoted(device, fmt::format("command {} of its tuning", number), result, listener);
        }
        const std::string key = fmt::format("command.{}", number);
        const auto text = [command] { return commandRecord(command.run, command.storeText); };
        if (command.check) {
            tuner.expect({key, [&device, command] {
                              const CommandResult checked =
                                  device.attempt(Command::own(*command.check).words);
                              return commandRecord(squeezed(checked.out), command.storeText);
                          }});
        }
        tuner.expect({command.check ? key + std::string(commandRunSuffix) : key, text});
    }
}

void failUnquoted(const Device& device, const std::string& name, const CommandResult& result,
                  const Listener& listener) {
    constexpr std::size_t mostBytes = 600;
    const std::string said = squeezed(result.err).substr(0, mostBytes);
    if (!said.empty()) {
        listener.step(fmt::format("{}: {} said: {}", device.name(), name, said));
    }
    device.fail(fmt::format("{} failed with status {}.{}", name, result.status,
                            said.empty() ? ""
                                         : " What it said is only in the log, as it may hold a "
                                           "secret."));
}

} // namespace takt::lab

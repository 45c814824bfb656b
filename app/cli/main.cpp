#include "app/cli/command.h"
#include "core/model/text.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace {

constexpr int badInput = 2;
constexpr int systemFailed = 3;

int fail(int status, const std::string& message) {
    std::fprintf(stderr, "takt: %s\n", takt::singleLine(message).c_str());
    return status;
}

} // namespace

int main(int argc, char** argv) {
    using namespace takt::cli;
    int status = 0;
    try {
        std::array commands{
            analyzeCommand(), delayCommand(),     previewCommand(),    importCommand(),
            runCommand(),     attachCommand(),    watchCommand(),      doctorCommand(),
            restoreCommand(), listCommand(),      refreshCommand(),    showCommand(),
            tagCommand(),     renameCommand(),    deleteCommand(),     adjustCommand(),
            compareCommand(), plotCommand(),      figuresCommand(),    exportCommand(),
            reportCommand(),  marginCommand(),    switchCostCommand(), checkCommand(),
            gatesCommand(),   stabilityCommand(), extractCommand(),    monitorCommand(),
            historyCommand(), exampleCommand()};
        status = dispatch(commands, argc, argv);
    } catch (const takt::InputError& error) {
        return fail(badInput, error.what());
    } catch (const std::exception& error) {
        return fail(systemFailed, error.what());
    }
    if (std::fflush(stdout) != 0) {
        return fail(systemFailed, std::string("Cannot write the result: ") + std::strerror(errno));
    }
    return status;
}

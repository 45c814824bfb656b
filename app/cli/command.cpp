#include "app/cli/command.h"

#include "app/cli/text_output.h"
#include "core/workbench/output/output_guard.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace takt::cli {

Workbench Common::workbench() const {
    Workbench opened(workspace);
    opened.onDamage([](const std::string& warning) { printWarnings({warning}); });
    return opened;
}

void Arguments::positional(const std::string& name, std::string& value, const std::string& help) {
    app_.add_option(name, value, help)->required()->type_name("");
}

void Arguments::positional(const std::string& name, std::vector<std::string>& values,
                           const std::string& help) {
    app_.add_option(name, values, help)->required()->type_name("");
}

void Arguments::optionalPositional(const std::string& name, std::vector<std::string>& values,
                                   const std::string& help) {
    app_.add_option(name, values, help)->type_name("");
}

void Arguments::flag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag(name, value, help);
}

void Arguments::option(const std::string& name, const std::string& valueName, const Take& take,
                       const std::string& help, Times times) {
    const auto takeAll = [name, take](const CLI::results_t& values) {
        try {
            std::for_each(values.begin(), values.end(), take);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", name, error.what()));
        }
        return true;
    };
    app_.add_option(name, takeAll, help)
        ->type_name(valueName)
        ->required(times == Times::required)
        ->multi_option_policy(times == Times::any ? CLI::MultiOptionPolicy::TakeAll
                                                  : CLI::MultiOptionPolicy::Throw);
}

int dispatch(std::span<CommandEntry> commands, int argc, char** argv) {
    CLI::App app("Measures whether network frames were sent on time.", "takt");
    app.set_version_flag("--version", "takt " TAKTLAB_VERSION);
    app.require_subcommand(1);
    app.footer("To try it without a capture of your own: takt example");
    Common common;
    std::string names;
    const CommandEntry* chosen = nullptr;
    for (CommandEntry& entry : commands) {
        CLI::App& command = *app.add_subcommand(entry.name, entry.summary)->footer("");
        Arguments arguments(command);
        // First, as options are taken in this order, and an output's must know the workspace.
        arguments.option(
            "--workspace", "FILE",
            [&](const std::string& path) {
                common.workspace = path;
                guardWorkspace(path);
            },
            "Default: taktlab/workspace.taktlab in the XDG data folder");
        arguments.flag("--json", common.json, "Print the result as JSON");
        for (const char* name : {"--workspace", "--json"}) {
            command.get_option(name)->group("Options of every command");
        }
        entry.command->declare(arguments);
        names += fmt::format("{}{}", names.empty() ? "" : ", ", entry.name);
        if (argc > 1 && std::string_view(argv[1]) == entry.name) {
            chosen = &entry;
        }
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& helpOrVersion) {
        return app.exit(helpOrVersion);
    } catch (const CLI::ParseError& error) {
        if (chosen != nullptr) {
            throw InputError(fmt::format("{}. See 'takt {} --help'.", error.what(), chosen->name));
        }
    }
    if (chosen == nullptr) {
        throw InputError(
            fmt::format("{}The first word must be one of {}. See 'takt --help'.",
                        argc > 1 ? fmt::format("'{}' is not a command. ", argv[1]) : "", names));
    }
    chosen->command->run(common);
    return chosen->command->status();
}

} // namespace takt::cli

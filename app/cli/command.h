// CLI11 behind a small face: its header would triple the build time of every command's file.
#pragma once

#include "core/workbench/workbench.h"

#include <functional>

namespace CLI {
class App;
}

namespace takt::cli {

/// What every command takes.
struct Common {
    std::optional<std::string> workspace;
    bool json = false;

    Workbench workbench() const;
};

/// Declares one command's arguments. An InputError from a `Take` is reported under the option's
/// name. Whatever the functions refer to must live as long as the command.
class Arguments {
public:
    using Take = std::function<void(const std::string&)>;

    explicit Arguments(CLI::App& app) : app_(app) {}

    void positional(const std::string& name, std::string& value, const std::string& help);
    void positional(const std::string& name, std::vector<std::string>& values,
                    const std::string& help);
    void optionalPositional(const std::string& name, std::vector<std::string>& values,
                            const std::string& help);
    void flag(const std::string& name, bool& value, const std::string& help);

    enum class Times { optional, required, any };
    void option(const std::string& name, const std::string& valueName, const Take& take,
                const std::string& help, Times times = Times::optional);

private:
    CLI::App& app_;
};

class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;
    virtual void run(const Common& common) = 0;
    /// After `run`, if that threw nothing.
    virtual int status() const { return 0; }
};

struct CommandEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> command;
};

CommandEntry analyzeCommand();
CommandEntry delayCommand();
CommandEntry previewCommand();
CommandEntry importCommand();
CommandEntry runCommand();
CommandEntry attachCommand();
CommandEntry watchCommand();
CommandEntry doctorCommand();
CommandEntry restoreCommand();
CommandEntry marginCommand();
CommandEntry listCommand();
CommandEntry refreshCommand();
CommandEntry showCommand();
CommandEntry compareCommand();
CommandEntry plotCommand();
CommandEntry tagCommand();
CommandEntry renameCommand();
CommandEntry deleteCommand();
CommandEntry adjustCommand();
CommandEntry exportCommand();
CommandEntry reportCommand();
CommandEntry figuresCommand();
CommandEntry switchCostCommand();
CommandEntry exampleCommand();
CommandEntry checkCommand();
CommandEntry gatesCommand();
CommandEntry stabilityCommand();
CommandEntry extractCommand();
CommandEntry monitorCommand();
CommandEntry historyCommand();

/// Runs the command that the arguments name, or prints help. Throws InputError on bad usage.
/// Returns the exit status.
int dispatch(std::span<CommandEntry> commands, int argc, char** argv);

} // namespace takt::cli

// Arguments that several commands take.
#pragma once

#include "app/cli/command.h"

namespace takt::cli {

void declareImportOptions(Arguments& arguments, ImportOptions& options);

/// --name, --tag and --origin
void declareLabels(Arguments& arguments, Labels& labels);

/// Whether PLAN|HOST is the first.
bool namesPlan(const std::string& word);

/// RUN... [--measurement NAME|INDEX]
class RunChoice {
public:
    void declare(Arguments& arguments);
    std::vector<Run> runs(const Workbench& workbench) const;
    /// Also prints the warnings that bear on them.
    std::vector<Picked> resolve(const Workbench& workbench) const;

private:
    std::vector<std::string> runs_;
    std::optional<std::string> measurement_;
};

/// The value that a word stands for. Throws InputError, naming the words.
template <typename Value>
Value oneOf(const std::string& word, std::initializer_list<std::pair<const char*, Value>> words) {
    std::string valid;
    for (const auto& [known, value] : words) {
        if (word == known) {
            return value;
        }
        valid += (valid.empty() ? "" : ", ") + std::string(known);
    }
    throw InputError("'" + word + "' is not one of " + valid + ".");
}

} // namespace takt::cli

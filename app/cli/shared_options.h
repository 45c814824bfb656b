// Arguments that several commands take.
#pragma once

#include "app/cli/command.h"
#include "core/tables/table_text.h"

namespace takt::cli {

void declareImportOptions(Arguments& arguments, ImportOptions& options);

/// --name, --tag and --origin
void declareLabels(Arguments& arguments, Labels& labels);

void declareWhere(Arguments& arguments, KeyValues& tags);
void declareMeasurement(Arguments& arguments, std::optional<std::string>& measurement);
void declareFormat(Arguments& arguments, TableFormat& format);

/// Whether PLAN|HOST is the first.
bool namesPlan(const std::string& word);

/// [RUN...] [--where KEY=VALUE]... [--measurement NAME|INDEX]
class RunChoice {
public:
    void declare(Arguments& arguments);
    /// Without --measurement, for a command that would ignore it.
    void declareWholeRuns(Arguments& arguments);
    std::vector<Run> runs(const Workbench& workbench) const;
    /// Also prints the warnings that bear on them. Of the runs that --where finds, those that
    /// measured nothing or were done again are left out, with a warning.
    std::vector<Picked> resolve(const Workbench& workbench) const;
    /// Keeps those too, for a grid says what became of them.
    std::vector<Picked> resolveForGrid(const Workbench& workbench) const;

private:
    std::vector<Run> named(const Workbench& workbench) const;

    KeyValues where_;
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

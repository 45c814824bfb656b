// Arguments that several commands take.
#pragma once

#include "app/cli/command.h"
#include "core/model/words.h"
#include "core/tables/table_text.h"

namespace takt::cli {

/// All of them, or `only` those with these keys.
void declareImportOptions(Arguments& arguments, ImportOptions& options,
                          std::initializer_list<std::string_view> only = {});

/// --name, --tag and --origin
void declareLabels(Arguments& arguments, Labels& labels);

void declareWhere(Arguments& arguments, KeyValues& tags);
void declareMeasurement(Arguments& arguments, std::optional<std::string>& measurement);
void declareFormat(Arguments& arguments, TableFormat& format);

/// Whether PLAN|HOST is the first.
bool namesPlan(const std::string& word);

/// [RUN...] [--where KEY=VALUE]... [--measurement NAME|INDEX]...
class RunChoice {
public:
    void declare(Arguments& arguments);
    /// Without --measurement, for a command that would ignore it.
    void declareWholeRuns(Arguments& arguments,
                          const char* help = "Ids or names, or FIRST..LAST for every id between");
    /// Takes out the words that are KEY=VALUE. Without --where, the first is a run whatever it is.
    std::vector<std::string> takeTags();
    bool namesMeasurement() const { return !measurements_.empty(); }
    bool isEmpty() const { return runs_.empty() && where_.empty(); }
    std::vector<Run> runs(const Workbench& workbench) const;
    /// The same, but none is analysed for it.
    std::vector<Run> listed(const Workbench& workbench) const;
    /// Also prints the warnings that bear on them. Of the runs that --where finds, those that
    /// measured nothing or were done again are left out, with a warning.
    std::vector<Picked> resolve(const Workbench& workbench) const;
    /// Keeps those too, for a grid says what became of them.
    std::vector<Picked> resolveForGrid(const Workbench& workbench) const;

private:
    std::vector<Run> named(const Workbench& workbench) const;

    /// Each that is asked for, or else the main one.
    std::vector<Picked> picksOf(const Run& run) const;

    KeyValues where_;
    std::vector<std::string> runs_;
    std::vector<std::string> measurements_;
};

/// --baseline RUN
class BaselineChoice {
public:
    void declare(Arguments& arguments);
    /// Its position among the runs. Throws InputError if it is not one of them.
    std::optional<std::size_t> among(std::span<const Picked> runs,
                                     const Workbench& workbench) const;

private:
    std::optional<std::string> run_;
};

std::vector<RunId> idsOf(std::span<const Run> runs);

} // namespace takt::cli

// docs/statistics.md defines each of these.
#pragma once

#include "core/model/metric.h"
#include "core/model/recipe.h"
#include "core/model/role.h"
#include "core/model/summary.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// The lowest and the highest sample of each short stretch of a long measurement: all that a plot
/// of the whole of it shows. Its fields are those of Samples.
struct Outline {
    double zero = 0;
    Nanos start = 0;
    Nanos step = 1;
    /// Time, frame and value, row after row.
    std::vector<std::int64_t> rows;
    /// Empty if the values are too various.
    std::vector<std::pair<std::int64_t, std::int64_t>> counts;
};

/// What is behind a measurement's statistics. Each can show all that the ones before it can.
enum class Backing { summary, histogram, order, times };

struct Measurement {
    std::string name;
    Metric metric = Metric::periodDeviation;
    std::optional<int> interface;
    /// The protocol whose counter was used.
    std::optional<std::string> protocol;
    /// Empty if there are no samples behind the summary, as for a published table.
    std::optional<Recipe> recipe;
    /// With a recipe this is a cache, made by the analysis of that version.
    Summary summary;
    int analysisVersion = 0;
    Role role = Role::cyclic;
    /// What only its source could tell. Analysis never touches these.
    Notices notices;
    /// On its way to the workspace, which does not read it with the run.
    std::shared_ptr<const Outline> outline;

    Adjustment adjustment() const { return recipe ? recipe->adjustment : Adjustment(); }
    Backing backing() const;
    /// Its summary's, and then its own.
    Notices allNotices() const;
    /// Null unless its recipe is of that kind.
    template <typename Kind>
    const Kind* recipeAs() const {
        return recipe ? recipe->as<Kind>() : nullptr;
    }
    /// It is a period deviation that is measured from frames' times.
    bool hasCycles() const { return recipeAs<CycleRecipe>() != nullptr; }
    /// It is of what a captured stream's frames say, and not of their own times.
    bool isDerived() const { return recipe && recipe->derivedFrom; }
    std::optional<Stage> stage() const { return recipe ? recipe->stage() : std::nullopt; }
};

} // namespace takt

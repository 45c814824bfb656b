#pragma once

#include "app/figures/panels/plotted.h"

namespace takt {

struct PlotKind {
    /// What is read of each run.
    enum class Needs {
        samples,
        timeIntervalError,
        counters,
        spikes,
        stages,
        summaries,
        network,
        gates,
        timeErrors
    };
    enum class Axis { distribution, alongRun, other };
    /// How it shows several runs.
    enum class Runs { together, apart, onlyOne };

    FigureKind kind;
    /// As `--kind` takes it.
    const char* word;
    const char* title;
    Needs needs = Needs::samples;
    Axis axis = Axis::other;
    Runs runs = Runs::together;
    /// One panel, unless it shows only one run. Null if it has one of the next two.
    std::vector<Panel> (*panels)(std::span<const Plotted>, const FigureRequest&,
                                 const Progress&) = nullptr;
    Figure (*ofSummaries)(std::span<const Run>) = nullptr;
    /// Of one run: a series for each of its measurements that is chosen.
    Figure (*ofNetwork)(std::span<const Series>, const FigureRequest&, const Progress&) = nullptr;
    /// Set if the Compare page offers it.
    const char* titleInComparison = nullptr;
    /// Set if it is one of the Run page's views: what it shows.
    const char* meaning = nullptr;
    /// Why that page cannot show it for a run, or null.
    const char* (*obstacle)(const Picked&) = nullptr;

    /// It shows the worst frame, or one that is chosen.
    bool isOfOneFrame() const { return needs == Needs::stages || needs == Needs::spikes; }
};

std::span<const PlotKind> plotKinds();
const PlotKind& plotKind(FigureKind kind);

} // namespace takt

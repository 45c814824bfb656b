// The two ways to arrange runs in a figure, and what they share.
#pragma once

#include "app/figures/panels/plotted.h"

namespace takt {

/// A curve or a panel for each run.
Figure figureOfRuns(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress);
/// A panel for each column of the runs' grid, and in each a curve for each row.
Figure figureOfGrid(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress);

/// Of the kind that is asked for.
Panel panelOf(std::span<const Plotted> plotted, const FigureRequest& request,
              const Progress& progress);

bool hasSamples(const Series& series);
Span extremesOf(std::span<const Series> series);
/// Dropped frames make a plot look better, so a figure that travels alone must say so itself.
std::string withLoss(const std::string& label, std::int64_t lost);
/// The user's own label, if there is one.
std::string labelAt(const FigureRequest& request, std::size_t index, const std::string& usual);
void requireFewPanels(std::size_t count, const char* remedy);
/// Throws InputError if nothing else was drawn.
void noteLeftOut(Figure& figure, const std::vector<std::string>& leftOut);

/// Says so if the panels' axes differ, as the eye would compare them all the same.
void noteOwnScales(std::span<const Panel> panels, std::vector<std::string>& notes);

} // namespace takt

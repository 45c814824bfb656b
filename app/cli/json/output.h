// The shapes that --json prints. Users' scripts depend on them: add keys, never change one.
#pragma once

#include "core/analysis/reduce/stability.h"
#include "core/tables/grid.h"
#include "core/tables/margin_advice.h"
#include "core/tables/switch_cost.h"
#include "core/workbench/history_views.h"
#include "core/workbench/workbench.h"

#include <span>

namespace takt::cli {

void printRunJson(const Run& run, std::span<const OtherStream> otherStreams,
                  std::span<const Spike> spikes, const std::optional<Network>& network);
void printRunListJson(std::span<const Run> runs);
void printOutcomeJson(const lab::Outcome& outcome, const MarginAdvice* advice);
void printRehearsalsJson(std::span<const lab::Rehearsal> rehearsals);
void printAttachmentJson(const Attachment& attachment);
void printFindingsJson(const std::vector<lab::Finding>& findings);
void printRestoredJson(const std::map<std::string, int>& stepsByDevice);
void printMarginJson(const MarginAdvice& advice);
void printGridJson(std::span<const Picked> runs, const Grid& grid);
void printSwitchCostJson(std::span<const Picked> runs, const SwitchCost& cost);
/// `file` is the figure that was made of them, if any.
void printComparisonJson(std::span<const Picked> runs, const std::optional<std::string>& file = {},
                         std::optional<std::size_t> baseline = {});
void printGatesJson(const GateCheck& check);
void printStabilityJson(const Measurement& measurement, const Stability& stability);
void printChecksJson(std::span<const Run> runs);
void printExtractedJson(const std::string& file, std::int64_t frame, std::int64_t frames);
void printHistoriesJson(std::span<const History> histories);
void printPreviewJson(const Preview& preview);
void printFiguresJson(std::span<const SavedFigure> figures);

} // namespace takt::cli

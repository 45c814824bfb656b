// The shapes that --json prints. Users' scripts depend on them: add keys, never change one.
#pragma once

#include "core/model/run.h"

#include <span>

namespace takt::cli {

void printRunJson(const Run& run, std::span<const OtherStream> otherStreams);
void printRunListJson(std::span<const Run> runs);
/// `file` is the figure that was made of them, if any.
void printComparisonJson(std::span<const Picked> runs, const std::optional<std::string>& file = {});

} // namespace takt::cli

// A monitor's history as tables, and as something to draw.
#pragma once

#include "core/monitor/history.h"
#include "core/tables/facts.h"
#include "core/tables/table.h"
#include "core/workbench/series.h"

namespace takt {

std::vector<Fact> historyFacts(const History& history);
/// A row for each.
Table historyTable(std::span<const History> histories);
Table changeTable(const History& history);

/// Its histogram. It must have samples.
Series seriesOf(const History& history);

} // namespace takt

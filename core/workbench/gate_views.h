// A check of gates in words and tables, for the window, the terminal and reports alike.
#pragma once

#include "core/network/gates/gate_check.h"
#include "core/tables/table.h"

namespace takt {

/// What it found, and on which clock.
std::vector<std::string> gateSentences(const GateCheck& check);
/// A row for each class.
Table gateClassTable(const GateCheck& check);
Table gateFindingTable(std::span<const GateFinding> findings, const GateCheck& check);
/// "Class 1", or in a proposal "PCP 3".
std::string className(const GateClass& own, const GateCheck& check);
/// The windows that are proposed, as tc takes them.
std::string proposedEntries(const GateCheck& check);

/// Every violation and missed window, as CSV.
void exportGateFindings(const GateCheck& check, const std::string& path);

/// The text of the file of that name, or else the text itself.
std::string scheduleTextOf(const std::string& textOrFile);

} // namespace takt

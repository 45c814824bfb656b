// A capture as a whole in words and tables, for the Network page and the terminal alike.
#pragma once

#include "core/network/moments.h"
#include "core/network/wire.h"
#include "core/tables/table.h"

namespace takt {

/// When it was taken, which cycles it has, and whether each held.
std::vector<std::string> overviewSentences(const Run& run, const Network& network);
/// The run's notices, and the doubts about its cycles that those sentences do not tell.
std::vector<std::string> overviewWarnings(const Run& run);
/// A row for each cycle time of each protocol.
Table cycleTable(const Run& run, const Network& network);
/// For each of its rows, the measurement of the worst stream.
std::vector<std::size_t> worstOfCycles(const Run& run, const Network& network);
Table momentTable(std::span<const Moment> moments, const Network& network);
Table logEventTable(const Network& log);
/// Their indices.
std::vector<std::size_t> derivedMeasurements(const Run& run);
/// Its notes say what those measurements cannot tell.
Table derivedTable(const Run& run, std::span<const std::size_t> measurements);
/// Those streams, by their indices.
Table laneTable(const Run& run, const Network& network, std::span<const std::size_t> streams);

/// The streams whose names have any of these comma-separated texts, in any letter case; or if there
/// are none, all that are not folded.
std::vector<std::size_t> streamsMatching(const Network& network, std::string_view wanted);

/// "packet 18039, NAME, 1,514 bytes"
std::string frameWords(const WireFrame& frame, const Network& network);
/// What else was on the wire before a stream's frame at that time, back over `reach` or a cycle.
std::string surroundingsWords(const Wire& wire, Nanos time, std::optional<std::size_t> stream,
                              Nanos reach);

} // namespace takt

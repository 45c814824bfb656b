#include "core/measure/streams/planned_gate.h"

#include "core/measure/streams/fates.h"
#include "core/model/constants.h"

namespace takt {
namespace {

/// Of a receiver: its sync, and the way there.
constexpr Nanos receiversUncertainty = 1000;

/// By the first frame whose two times are on known timescales.
std::optional<Nanos> leadOf(const GatedStream& gated, const ProbeStream& stream) {
    const TrackReader& track = *gated.track;
    std::vector<Nanos> times;
    std::vector<Nanos> intended;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, track.info().columnIndex(gated.timeColumn), times);
        track.read(chunk, track.info().columnIndex(columns::intended), intended);
        for (std::size_t row = 0; row < times.size(); ++row) {
            if (const std::optional<Nanos> lead =
                    times[row] != missing && intended[row] != missing
                        ? timescaleLead(static_cast<double>(times[row] - intended[row]), stream)
                        : std::nullopt) {
                return lead;
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<PlannedGate> plannedGateOf(const Tracks& tracks, const StreamTracks& own,
                                         std::optional<std::size_t> observation) {
    if (!own.stream.gate) {
        return std::nullopt;
    }
    const Gate& gate = *own.stream.gate;
    PlannedGate planned{.rule = {.base = gate.base,
                                 .cycle = gate.cycle,
                                 .classes = {GateWindows(gate.cycle, gate.windows)},
                                 .nsPerByte = gate.linkRate > 0 ? nsPerByteAt(*gate.linkRate) : 0},
                        .stream = {.priority = 0,
                                   .length = std::max<std::int64_t>(gate.frameBytes, 1),
                                   .byIntendedTime = true},
                        .trafficClass = gate.trafficClass};
    GatedStream& stream = planned.stream;
    // Where in the preamble a timestamp is taken depends on the NIC.
    stream.uncertainty = planned.rule.timeOf(preambleBytes);
    const auto hasRows = [&](std::optional<std::size_t> at) {
        return at && tracks[*at]->rowCount() > 0;
    };
    if (hasRows(own.hardware) && (own.stream.nicSynchronised || gate.offloaded)) {
        std::tie(stream.track, stream.timeColumn, planned.witness) =
            std::tuple(tracks[*own.hardware], "hardware", "the sender's NIC");
    } else if (hasRows(own.timestamps) && !gate.offloaded) {
        std::tie(stream.track, stream.timeColumn, planned.witness) =
            std::tuple(tracks[*own.timestamps], "software", "the sender's driver");
    } else if (hasRows(observation) && tracks[*observation]->info().observer->synchronised) {
        stream.track = tracks[*observation];
        stream.uncertainty += receiversUncertainty;
        planned.witness = "a synchronised capture";
    } else {
        return std::nullopt;
    }
    const std::optional<Nanos> lead = leadOf(stream, own.stream);
    stream.clock = std::make_shared<ClockMap>(lead.value_or(0));
    return lead ? std::optional(std::move(planned)) : std::nullopt;
}

} // namespace takt

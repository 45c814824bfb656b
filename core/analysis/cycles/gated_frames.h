// Holds frames against their gates: the one place that does, for captures and for plans alike.
#pragma once

#include "core/analysis/cycles/clock_map.h"
#include "core/analysis/cycles/gate_windows.h"
#include "core/model/progress.h"
#include "core/model/summary.h"
#include "core/model/tracks/track.h"

#include <array>

namespace takt {

inline constexpr std::int64_t preambleBytes = 8;

/// From the preamble to the FCS. `length` is as in `columns::length`.
constexpr std::int64_t bytesOfFrame(std::int64_t length) {
    return std::clamp<std::int64_t>(length, 60, UINT32_MAX) + 4 + preambleBytes;
}

struct GateRule {
    /// On the schedule's clock, a cycle starts then.
    Nanos base = 0;
    Nanos cycle = 1;
    std::vector<GateWindows> classes;
    std::array<int, 16> classOfPriority{};
    /// 0 if the link's rate is not known.
    double nsPerByte = 0;

    Nanos timeOf(std::int64_t bytes) const {
        return static_cast<Nanos>(static_cast<double>(bytes) * nsPerByte + 0.999);
    }
};

struct GatedStream {
    std::shared_ptr<const TrackReader> track;
    std::string timeColumn{columns::time};
    /// In place of its frames' PCP, and of their lengths.
    std::optional<int> priority;
    std::optional<std::int64_t> length;
    /// To the schedule's clock. With the shift, a timestamp gives the preamble's start at the port.
    std::shared_ptr<const ClockMap> clock;
    Nanos shift = 0;
    Nanos uncertainty = 0;
    /// What tells each frame's own window: its intended time, or else its counter at this period.
    bool byIntendedTime = false;
    std::optional<Nanos> period;
};

/// It can be told which window each of its frames was meant for.
bool showsMissedWindows(const GatedStream& stream);

/// From `early` on, it is a violation.
enum class GateOutcome : std::uint8_t {
    inside,
    nearEdge,
    unplaced,
    missedWindow,
    early,
    overran,
    closed,
    credit
};

struct GatedFrame {
    /// As it was captured.
    Nanos time = 0;
    std::int64_t packet = missing;
    /// Its start within the cycle, and how long it is on the wire.
    Nanos phase = 0;
    Nanos duration = 0;
    /// As in GateWindows::Fit. For a missed window, minus about how long it waited.
    Nanos margin = missing;
    std::int32_t length = 0;
    std::uint8_t trafficClass = 0;
    GateOutcome outcome = GateOutcome::inside;
};

/// A frame that missed its window is given a second time, as that.
inline void countInto(GateCounts& counts, GateOutcome outcome) {
    using enum GateOutcome;
    counts.frames += outcome != missedWindow && outcome != credit ? 1 : 0;
    if (outcome != inside) {
        ++(outcome >= early          ? counts.violations
           : outcome == missedWindow ? counts.missedWindows
                                     : counts.uncertain);
    }
}

using GatedFrames = std::function<void(std::span<const GatedFrame>)>;

/// With `wanted`, only of the chunks that it passes, and without missed windows.
void judgeFrames(const GateRule& rule, const GatedStream& stream, const Progress& progress,
                 const GatedFrames& visit, const std::function<bool(std::size_t)>& wanted = {});

} // namespace takt

#pragma once

#include "core/analysis/cycles/cycle_shape.h"
#include "core/analysis/cycles/period_fit.h"
#include "core/analysis/samples/samples.h"

namespace takt {

/// Fits a stream's period so that no fault moves it. A cycle that is off the grid is left out; if
/// those after it stay where it is, the grid has slipped, and gets a new intercept.
class GridFit {
public:
    enum class Use { kept, afresh, leftOut };
    /// What a row of `points` has as its frame.
    struct Mark {
        std::int64_t frame = 0;
        Use use = Use::kept;

        std::int64_t packed() const { return 3 * frame + static_cast<int>(use); }
        static Mark of(std::int64_t packed) { return {packed / 3, static_cast<Use>(packed % 3)}; }
    };

    /// `points`, if given, gets a row for each cycle. Its value is the cycles since the one before,
    /// or 0 where the fit starts afresh.
    GridFit(const CycleShape& shape, SampleWriter* points);

    /// `cycles` is the distance from the cycle before.
    void add(Nanos time, std::int64_t frame, double cycles);

    /// While it is on the grid, successive cycles whose intervals keep it there may be given to
    /// `addSteady`.
    bool isOnGrid() const { return kept_ && strays_.empty() && points_ == nullptr; }
    bool keepsToGrid(Nanos interval) const { return agree({}, {.time = interval, .cycle = 1}); }
    void addSteady(std::span<const Nanos> times);

    /// Call once, after the last cycle. Empty if there is no forward slope.
    std::optional<double> finish();

private:
    struct Point {
        Nanos time = 0;
        std::int64_t frame = 0;
        double cycle = 0;
    };

    bool agree(const Point& earlier, const Point& later) const;
    void keep(const Point& point, bool afresh);
    void tell(const Point& point, Use use);
    void leaveOutStrays();
    void slip();

    CycleShape shape_;
    SampleWriter* points_;
    PeriodFit fit_;
    double cycle_ = 0;
    double cycleTold_ = 0;
    std::optional<Point> kept_;
    /// The latest cycles, which are off the grid but agree with each other.
    std::vector<Point> strays_;
};

} // namespace takt

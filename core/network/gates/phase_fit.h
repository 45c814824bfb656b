#pragma once

#include "core/network/gates/gated_port.h"

namespace takt {

/// The phase and the frequency at which most of a port's frames keep to their gates, with the most
/// room. It looks at a sample of them.
class PhaseFit {
public:
    /// `start` is the time of the capture's first frame. The port is on the capture's clock.
    PhaseFit(const GateRule& rule, const GatedPort& port, Nanos start, const Progress& progress);

    /// Takes in frames that the sample lacked, and says whether that gives a better fit.
    bool improveBy(std::span<const GateFinding> violations);

    /// For a rule whose base is 0.
    ClockMap clock() const {
        return ClockMap(best_.phase - phaseIn(rule_.cycle, start_), start_, best_.ppm);
    }
    double ppm() const { return best_.ppm; }

private:
    struct Sampled {
        /// Since the start.
        Nanos time = 0;
        Nanos duration = 0;
        std::size_t trafficClass = 0;
    };
    struct Trial {
        double ppm = 0;
        Nanos phase = 0;
        std::int64_t inside = -1;
        /// How far the phase could move.
        Nanos room = 0;

        bool isBetterThan(const Trial& other) const {
            return std::pair(inside, room) > std::pair(other.inside, other.room);
        }
    };

    void takeSample(const GatedPort& port, const Progress& progress);
    Trial tried(double ppm, std::span<const Sampled> frames) const;
    void search();

    const GateRule& rule_;
    Nanos start_;
    /// In time order.
    std::vector<Sampled> sample_;
    /// Those of the cyclic streams.
    std::vector<double> likelyPpms_{0};
    Trial best_;
};

} // namespace takt

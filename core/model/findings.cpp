#include "core/model/findings.h"

#include <fmt/core.h>

namespace takt {

DerivedSamples::DerivedSamples(std::string name, Metric of, std::size_t stream) : metric(of) {
    const bool ofCycles = of == Metric::periodDeviation;
    TrackInfo info{.name = std::move(name),
                   .clock = "capture",
                   .columns = {std::string(columns::time), std::string(columns::packet)},
                   .derived = Derived{Derived::Kind::samples, stream}};
    if (!ofCycles) {
        info.columns.insert(info.columns.end(),
                            {std::string(columns::frame), std::string(columns::value)});
    }
    track = std::make_shared<GrowingTrack>(std::move(info));
}

void DerivedSamples::add(Nanos time, std::int64_t packet, Int128 value) {
    // So that any two subtract.
    constexpr Int128 largest = Int128{1} << 61;
    latest = std::max(latest, time);
    track->append({latest, packet, track->rowCount() + 1,
                   static_cast<Nanos>(std::clamp(value, -largest, largest))});
}

std::string PtpPort::text() const {
    return fmt::format("{:016x}-{}", clock, number);
}

} // namespace takt

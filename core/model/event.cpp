#include "core/model/event.h"

#include <array>

namespace takt {

std::shared_ptr<const TrackReader> trackOfReports(const SpillList<Reported>& reports) {
    const auto track = std::make_shared<GrowingTrack>(
        TrackInfo{.name = "reports",
                  .clock = "capture",
                  .columns = {"kind", std::string(columns::time), std::string(columns::packet),
                              "track", "before", "after", "subject"},
                  .derived = Derived{Derived::Kind::reports}});
    for (const Reported each : reports) {
        if (each.time != missing) {
            track->append({static_cast<std::int64_t>(each.kind), each.time, each.packet, each.track,
                           each.before, each.after, each.subject});
        }
    }
    return track;
}

void forEachReport(const Tracks& tracks, const std::function<void(const Reported&)>& visit) {
    std::array<std::vector<std::int64_t>, 7> values;
    for (const auto& track : tracks) {
        const std::size_t chunks =
            track->info().is(Derived::Kind::reports) ? track->chunkCount() : 0;
        for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
            for (std::size_t column = 0; column < values.size(); ++column) {
                track->read(chunk, column, values.at(column));
            }
            for (std::size_t row = 0; row < values[0].size(); ++row) {
                visit({static_cast<EventKind>(values[0][row]), values[1][row], values[2][row],
                       values[3][row], values[4][row], values[5][row], values[6][row]});
            }
        }
    }
}

} // namespace takt

#include "core/import/results/formats.h"
#include "core/import/results/json_file.h"

namespace takt {
namespace {

using nlohmann::json;

std::optional<Nanos> timestampOf(const json& trip, const char* pointer) {
    const json::json_pointer place(pointer);
    const std::optional<Nanos> timestamp =
        trip.contains(place) ? std::optional(wholeIn(trip.at(place))) : std::nullopt;
    return timestamp >= 0 ? timestamp : std::nullopt;
}

class Trips {
public:
    void take(const json& trip) {
        ++count_;
        const std::optional<Nanos> time = timestampOf(trip, "/timestamps/client/send/wall");
        // irtt's own "rtt" leaves out the server's time.
        const auto add = [&](ToolResult& result, const char* from, const char* to) {
            const std::optional<Nanos> start = timestampOf(trip, from);
            const std::optional<Nanos> end = timestampOf(trip, to);
            if (time && start && end) {
                result.rows.add({*time, count_, *end - *start});
            }
        };
        add(whole_, "/timestamps/client/send/monotonic", "/timestamps/client/receive/monotonic");
        add(up_, "/timestamps/client/send/wall", "/timestamps/server/receive/wall");
        add(down_, "/timestamps/server/send/wall", "/timestamps/client/receive/wall");
    }

    RunData finish(const json& document, const ImportOptions& options) {
        RunData data = resultsRun("irtt", "irtt's client and server");
        const json stats = document.value("stats", json::object());
        const auto counted = [&](const char* key) {
            return stats.contains(key) ? std::optional(wholeIn(stats[key])) : std::nullopt;
        };
        whole_.readings = {.frames = count_,
                           .lost = count_ - std::ssize(whole_.rows),
                           .duplicates = counted("duplicates"),
                           .reordered = counted("late_packets")};
        whole_.notices.push_back(note("whole_round_trip",
                                      "This is the whole round trip. irtt's own RTT is shorter, as "
                                      "it leaves out the server's time."));
        addResult(data, std::move(whole_), options);
        for (ToolResult* leg : {&up_, &down_}) {
            if (!leg->rows.empty()) {
                addResult(data, std::move(*leg), {});
            }
        }
        return data;
    }

private:
    std::int64_t count_ = 0;
    ToolResult whole_{.name = "irtt"};
    ToolResult up_{.name = "Client to server", .metric = Metric::oneWayDelay};
    ToolResult down_{.name = "Server to client", .metric = Metric::oneWayDelay};
};

} // namespace

std::optional<RunData> readIrtt(const TextFile& file, const ImportOptions& options) {
    if (file.head().starts_with("[Connecting] connecting to ")) {
        throw InputError(file.path() + " is irtt's text, whose times are rounded. Give the JSON "
                                       "that `irtt client -o FILE` writes.");
    }
    if (!file.mentions("\"json_format\"") && !file.mentions("\"round_trips\"")) {
        return std::nullopt;
    }
    Trips trips;
    // Each is dropped once it is read, as a day's would take gigabytes.
    const auto keep = [&](int depth, json::parse_event_t event, const json& value) {
        const bool isTrip =
            depth == 2 && event == json::parse_event_t::object_end && value.contains("seqno");
        if (isTrip) {
            file.progress().throwIfCancelled();
            trips.take(value);
        }
        return !isTrip;
    };
    return readJson(file, keep,
                    [&](const json& document) { return trips.finish(document, options); });
}

} // namespace takt

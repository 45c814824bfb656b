#include "core/workbench/output/perfetto.h"

#include "core/model/json.h"
#include "core/tables/spike_words.h"

#include <fmt/core.h>

namespace takt {
namespace {

class TraceEvents {
public:
    /// No time may be negative, so they count from the earliest.
    TraceEvents(const std::string& title, Nanos earliest) : earliest_(earliest) {
        name("process_name", title);
    }

    void startTrack(const std::string& title) {
        ++track_;
        name("thread_name", title);
    }
    void add(const std::string& title, Nanos from, std::optional<Nanos> to,
             Json details = Json::object()) {
        Json& event = events.emplace_back(Json{{"name", title},
                                               {"ph", to ? "X" : "i"},
                                               {"ts", microseconds(from - earliest_)},
                                               {"pid", 1},
                                               {"tid", track_},
                                               {"args", std::move(details)}});
        if (to) {
            event["dur"] = microseconds(*to - from);
        }
    }

    Json events = Json::array();

private:
    static double microseconds(Nanos time) { return static_cast<double>(time) / 1000; }

    void name(const char* what, const std::string& title) {
        events.push_back({{"name", what},
                          {"ph", "M"},
                          {"pid", 1},
                          {"tid", track_},
                          {"args", {{"name", title}}}});
    }

    Nanos earliest_;
    int track_ = 1;
};

} // namespace

std::string perfettoTraceOf(const Run& run, const Spike& spike) {
    std::map<int, const std::vector<Spike::Slice>*> cpus;
    if (spike.cpu) {
        cpus[*spike.cpu] = &spike.slices;
    }
    for (const Spike::Cpu& other : spike.otherCpus) {
        cpus[other.cpu] = &other.slices;
    }
    Nanos earliest = spike.frames.empty() ? 0 : std::min<Nanos>(spike.frames[0].time, 0);
    for (const auto& [cpu, slices] : cpus) {
        earliest = slices->empty() ? earliest : std::min(earliest, slices->front().from);
    }
    TraceEvents trace(runLabel(run) + ", on " + spike.device, earliest);
    trace.startTrack("Late cycle");
    trace.add(
        causeTitle(spike.blame.cause), 0, spike.late,
        {{"cause", spikeWords(spike)}, {"parts", partsWords(spike)}, {"stack", spike.blame.stack}});
    for (const bool outbound : {true, false}) {
        trace.startTrack(outbound ? "Frames sent" : "Frames received");
        for (const Spike::KeptFrame& frame : spike.frames) {
            if (frame.outbound == outbound) {
                trace.add(frame.cyclic ? "cyclic frame" : "other frame", frame.time, {},
                          {{"bytes", frame.length}});
            }
        }
    }
    for (const auto& [cpu, slices] : cpus) {
        trace.startTrack(fmt::format("CPU {}", cpu));
        for (const Spike::Slice& slice : *slices) {
            if (slice.kind != Holder::idle) {
                trace.add(slice.name, slice.from, slice.to);
            }
        }
    }
    return jsonText({{"displayTimeUnit", "ns"}, {"traceEvents", trace.events}}) + "\n";
}

} // namespace takt

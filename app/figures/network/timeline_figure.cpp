#include "app/figures/network/lanes.h"
#include "app/figures/panels/plotted.h"
#include "core/model/constants.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/event_words.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace takt {
namespace {

constexpr std::size_t mostSingleFrames = 2000;
constexpr double boxHeight = 0.62;

/// What every panel of one timeline needs.
struct Timeline {
    const Wire& wire;
    const FigureRequest& request;
    Span span;
    /// Null unless the run was checked against a schedule.
    const GateCheck* gates = nullptr;
    FigureAxis axis = axisAlong(Along::time, span);

    Span placed(double from, double to) const {
        return {axis.place(std::max(from, span.from)), axis.place(std::min(to, span.to))};
    }
    bool holds(Nanos time) const {
        return static_cast<double>(time) >= span.from && static_cast<double>(time) <= span.to;
    }
    Panel upperPanel(int height, std::string sideLabel) const {
        Panel panel{.x = axis, .height = height, .sideLabel = std::move(sideLabel)};
        panel.x.label.clear();
        panel.x.bare = true;
        return panel;
    }
};

/// Two at least, which an axis that is left to itself may not find in so low a panel.
void giveRoundTicks(FigureAxis& axis) {
    const double most = axis.range.width() / 2;
    const double decade = std::pow(10, std::floor(std::log10(most)));
    const double step = decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
    constexpr int mostTicks = 6;
    for (int count = 0; count < mostTicks; ++count) {
        const double at = (std::ceil(axis.range.from / step) + count) * step;
        axis.ticks.push_back({at, formatNumber(at, 9)});
    }
}

Panel loadPanel(const Timeline& timeline) {
    const Network& network = timeline.wire.network();
    const Span span = timeline.span;
    // Whole cycles, or steady traffic would seem to come and go.
    const double cycle = std::max(
        std::min(network.cycleNs().value_or(1e6), static_cast<double>(network.length) / 4), 1.0);
    const double width = std::ceil(span.width() * 5 / timeline.request.columns / cycle) * cycle;
    // Their edges keep clear of the main stream's frames, which jitter would toss to either side.
    const std::optional<CapturedFrame>& lead = network.streams.front().first;
    const double origin =
        lead ? std::fmod(static_cast<double>(lead->time - network.start) + cycle / 2, cycle) : 0;
    // The partial stretches at the capture's ends have no mean of their own.
    const double start = origin + std::floor(std::max(span.from - origin, 0.0) / width) * width;
    const double count = std::min(
        std::ceil((span.to - start) / width),
        std::floor((static_cast<double>(network.incompleteFrom.value_or(network.length)) - start) /
                   width));
    const std::vector<Wire::PortBytes> bytes =
        count > 0 ? timeline.wire.bytesIn({start, start + count * width - 0.5},
                                          static_cast<std::size_t>(count))
                  : std::vector<Wire::PortBytes>();

    float most = 1;
    for (const Wire::PortBytes& each : bytes) {
        most = std::max(most, std::ranges::max(each));
    }
    const double perByte = 8e9 / width;
    const auto [unit, symbol] =
        most * perByte >= 1e6 ? std::pair(1e6, "Mbit/s") : std::pair(1e3, "kbit/s");
    Panel panel = timeline.upperPanel(
        loadHeight, fmt::format("Load ({}),\nmean of {}", symbol, formatDuration(width)));
    panel.y.range = {0, 1.1 * most * perByte / unit};
    giveRoundTicks(panel.y);
    const std::vector<int>& ports = timeline.wire.ports();
    for (std::size_t port = 0; port < std::min(ports.size(), Wire::mostPorts); ++port) {
        const bool rest = port + 1 == Wire::mostPorts && ports.size() > Wire::mostPorts;
        Curve curve{rest ? "other ports" : fmt::format("port {}", ports[port]),
                    RunId{std::array{3, 4, 6, 7}.at(port)}, Curve::Shape::line};
        for (std::size_t bin = 0; bin < bytes.size(); ++bin) {
            const double from = start + static_cast<double>(bin) * width;
            const Span x = timeline.placed(from, from + width);
            const double rate = bytes[bin].at(port) * perByte / unit;
            curve.points.insert(curve.points.end(), {{x.from, rate}, {x.to, rate}});
        }
        panel.curves.push_back(std::move(curve));
    }
    return panel;
}

/// Cycles on a slave's own clock have no place on the capture's.
bool fitsTimeline(const Series& series) {
    return series.samples && series.samples->count() > 0 &&
           !(series.measurement().isDerived() && series.measurement().hasCycles());
}

/// The Run page's time plots on one scale, moved to the capture's clock.
Panel samplesPanel(const Timeline& timeline, std::span<const Series> all,
                   const Progress& progress) {
    Panel panel = timeline.upperPanel(deviationHeight, {});
    std::vector<Plotted> plotted;
    std::vector<Span> extents;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Series& series = all[index];
        const auto shift =
            static_cast<double>(series.samples->start - timeline.wire.network().start);
        FigureRequest request = timeline.request;
        request.span = {timeline.span.from - shift, timeline.span.to - shift};
        request.layout = Layout::linked;
        plotted.push_back({{&series},
                           shortenedName(series.measurement().name),
                           all.size() > 1 ? colourAmong(all, index) : RunId{1}});
        Panel own = timePanel({&plotted.back(), 1}, request, progress);
        Curve& curve = panel.curves.emplace_back(std::move(own.curves[0]));
        Span extent = noSpan;
        for (auto* points : {&curve.points, &curve.extremes}) {
            for (Point& point : *points) {
                point = {own.x.valueAt(point.x) + shift, own.y.valueAt(point.y)};
                extent = std::isnan(point.y) ? extent : widened(extent, point.y);
            }
        }
        if (extent.width() >= 0) {
            extents.push_back(extent);
        }
    }
    extents.resize(std::max<std::size_t>(extents.size(), 1));
    panel.y = samplesAxis(quantityOf(plotted), extents, 0.15,
                          timeline.request.scale == Scale::logarithmic ? Scale::logarithmic
                                                                       : Scale::linear,
                          timeline.request.yRange);
    placeCurves(panel);
    panel.sideLabel =
        std::exchange(panel.y.label, {}) + (all.size() == 1 ? "\n" + plotted[0].label : "");
    if (panel.y.ticks.empty()) {
        giveRoundTicks(panel.y);
    }
    return panel;
}

/// Each class's open times, on the capture's clock.
Panel gatesPanel(const Timeline& timeline, const GateCheck& check) {
    const Span span = timeline.span;
    const Nanos from =
        check.mainClock->converted(check.start + std::llround(std::max(span.from, 0.0)));
    Panel panel = gateRows(check, [&](const GateClass& own) {
        std::vector<Span> spans;
        const Nanos phase =
            from != missing
                ? phaseIn(check.cycle, wrappingDifference(from, check.base) + check.mainShift)
                : 0;
        for (Nanos start = std::llround(std::max(span.from, 0.0)) - phase - check.cycle;
             from != missing && static_cast<double>(start) < span.to; start += check.cycle) {
            for (const auto& [open, close] : own.gate.windows()) {
                if (const Span x = timeline.placed(static_cast<double>(start + open),
                                                   static_cast<double>(start + close));
                    x.width() > 0) {
                    spans.push_back(x);
                }
            }
        }
        return spans;
    });
    for (Tick& tick : panel.y.ticks) {
        tick.label += " open";
    }
    panel.x = timeline.upperPanel(0, {}).x;
    panel.curves[0].backdrop = false;
    panel.curves[0].muted = true;
    panel.height = gatesHeight(&check, span);
    return panel;
}

void addSingleFrames(Panel& panel, const Timeline& timeline, const LaneRows& rows,
                     std::span<const WireFrame> frames) {
    constexpr std::int64_t gapBytes = 12;
    const double perByte = timeline.request.linkRate ? nsPerByteAt(*timeline.request.linkRate) : 0;
    panel.nsPerByte = perByte;
    double wireNs = 0;
    for (const WireFrame& frame : frames) {
        // A further message is as long as the frame that it is in.
        wireNs = frame.length > 0
                     ? static_cast<double>(bytesOnWire(frame.length) - gapBytes) * perByte
                     : wireNs;
        if (const auto time = static_cast<double>(frame.time);
            time + wireNs >= timeline.span.from) {
            rows.addBox(panel, rows.rowOf(frame.stream), timeline.placed(time, time + wireNs),
                        boxHeight);
        }
    }
}

void addStretches(Panel& panel, const Timeline& timeline, const LaneRows& rows) {
    const auto count = static_cast<std::size_t>(std::max(timeline.request.columns / 3, 1));
    const std::vector<Wire::Lanes> columns = timeline.wire.lanesIn(timeline.span, count);
    const Span x = timeline.placed(timeline.span.from, timeline.span.to);
    for (int row = 0; row < rows.count(); ++row) {
        rows.addRuns(panel, row, count, x, boxHeight,
                     [&, lanes = rows.lanesOf(row)](std::size_t column) {
                         return (columns[column] & lanes).any();
                     });
    }
}

/// In the middle of each hole, and one for each few pixels of a row.
Curve troubleMarks(const Timeline& timeline, const LaneRows& rows) {
    const Network& network = timeline.wire.network();
    Curve curve{"trouble", RunId{2}, Curve::Shape::crosses};
    std::set<std::pair<int, int>> taken;
    const auto mark = [&](Nanos time, std::size_t stream) {
        const double share =
            (static_cast<double>(time) - timeline.span.from) / timeline.span.width();
        if (const int row = rows.rowOf(stream);
            timeline.holds(time) &&
            taken.emplace(row, share * timeline.request.columns / 6).second) {
            curve.points.push_back(
                {timeline.axis.place(static_cast<double>(time)), static_cast<double>(row)});
        }
    };
    for (const Event& event : network.events) {
        const bool ofBreak = event.stream && event.kind != EventKind::start &&
                             event.kind != EventKind::stop &&
                             (!network.streams[*event.stream].folded || rows.hasOwn(*event.stream));
        if (event.report ? event.stream && isTrouble(*event.report) : ofBreak) {
            mark(event.time - (event.kind == EventKind::restart ? 0 : event.interval / 2),
                 *event.stream);
        }
    }
    if (timeline.gates != nullptr) {
        std::map<std::size_t, std::size_t> streams;
        for (std::size_t index = 0; index < network.streams.size(); ++index) {
            streams[network.streams[index].track] = index;
        }
        for (const GateFinding& each : timeline.gates->worst) {
            mark(each.frame.time, streams[each.track]);
        }
    }
    std::ranges::sort(curve.points, {}, &Point::x);
    return curve;
}

Panel lanesPanel(const Timeline& timeline, Figure& figure) {
    const LaneRows rows(timeline.wire, timeline.request);
    Panel panel = rows.emptyPanel();
    panel.x = timeline.axis;

    const std::optional<std::int64_t> rate = timeline.request.linkRate;
    const double longestNs = rate ? longestFrameBytes * nsPerByteAt(*rate) : 0;
    if (const auto [first, end] =
            timeline.wire.placesOf({timeline.span.from - longestNs, timeline.span.to});
        end - first <= mostSingleFrames) {
        addSingleFrames(panel, timeline, rows, timeline.wire.framesAt(first, end));
        figure.notes.push_back(
            rate && timeline.wire.network().hasLengths
                ? fmt::format(
                      "Each frame is drawn from its timestamp, for its time on a link of {}.",
                      formatBitRate(static_cast<double>(*rate)))
                : "Each frame is a mark at its timestamp, as its time on the wire is not known.");
    } else {
        addStretches(panel, timeline, rows);
    }
    if (!timeline.request.style.grey &&
        !panel.curves.at(static_cast<std::size_t>(Role::load)).points.empty()) {
        figure.notes.emplace_back("Cyclic streams are blue, and loads are orange.");
    }
    if (!panel.curves.emplace_back(troubleMarks(timeline, rows)).points.empty()) {
        figure.notes.emplace_back(
            fmt::format("A cross marks lost or overtaken frames, missed cycles, a restart{} or "
                        "trouble that a protocol reports.",
                        timeline.gates != nullptr ? ", a violation of the schedule" : ""));
    }
    return panel;
}

/// A line through every panel, with its number above the first and its words below the last.
void addMarkedMoments(Figure& figure, const Timeline& timeline) {
    const Network& network = timeline.wire.network();
    std::vector<Moment> moments;
    std::ranges::copy_if(
        timeline.wire.moments(), std::back_inserter(moments),
        [&](const Moment& each) { return each.mark && timeline.holds(each.lead.time); });
    std::ranges::sort(moments, {}, &Moment::mark);
    std::vector<Tick> callouts;
    std::size_t labelled = 0;
    for (const Moment& each : moments) {
        const auto time = static_cast<double>(each.lead.time);
        callouts.push_back({timeline.axis.place(time)});
        const double room = timeline.axis.range.width() / 55 *
                            (static_cast<double>(callouts[labelled].label.size()) + 0.7);
        labelled =
            callouts.back().at - callouts[labelled].at < room ? labelled : callouts.size() - 1;
        callouts[labelled].label +=
            fmt::format("{}{}", callouts[labelled].label.empty() ? "" : ",", *each.mark);
        figure.markNotes.push_back(
            fmt::format("{}. At {}{}: {}.", *each.mark, formatDuration(time),
                        each.lead.packet ? fmt::format(" (packet {})", *each.lead.packet) : "",
                        singleLine(momentWords(each, network))));
    }
    for (Panel& panel : figure.panels) {
        panel.callouts = callouts;
        std::ranges::for_each(callouts, [](Tick& each) { each.label.clear(); });
    }
}

} // namespace

int gatesHeight(const GateCheck* check, Span span) {
    constexpr double mostCycles = 60;
    const bool shown = check != nullptr && !check->proposed && check->hasGates &&
                       span.width() <= mostCycles * static_cast<double>(check->cycle);
    return shown ? 14 * static_cast<int>(check->classes.size()) + 12 : 0;
}

Figure timelineFigure(std::span<const Series> all, const FigureRequest& wanted,
                      const Progress& progress) {
    const Series& series = all.front();
    const GateCheck* gates = series.gates && !series.gates->proposed ? series.gates.get() : nullptr;
    FigureRequest request = wanted;
    request.linkRate = wanted.linkRate || gates == nullptr ? wanted.linkRate : gates->linkRate;
    const Network& network = series.wire->network();
    const Timeline timeline{
        *series.wire, request,
        request.span.value_or(Span{0, std::max(static_cast<double>(network.length), 1.0)}), gates};
    Figure figure = networkFigureOf(series.picked.run, request);
    if (network.hasLengths) {
        figure.panels.push_back(loadPanel(timeline));
    }
    std::vector<Series> drawn;
    std::ranges::copy_if(all, std::back_inserter(drawn), fitsTimeline);
    if (!drawn.empty()) {
        figure.panels.push_back(samplesPanel(timeline, drawn, progress));
    }
    if (gatesHeight(gates, timeline.span) > 0) {
        figure.panels.push_back(gatesPanel(timeline, *gates));
    }
    figure.panels.push_back(lanesPanel(timeline, figure));
    addMarkedMoments(figure, timeline);
    if (network.eventsLeftOut > 0) {
        figure.notes.push_back(fmt::format("Not marked: {}, the smallest or latest of their kinds.",
                                           formatCount(network.eventsLeftOut, "event")));
    }
    if (request.span) {
        figure.notes.push_back(fmt::format(
            "Shown: only {} of {}.", spanText(Along::time, *request.span, Metric::periodDeviation),
            formatDuration(static_cast<double>(network.length))));
    }
    return figure;
}

} // namespace takt

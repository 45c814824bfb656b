#include "app/figures/layouts/history_figure.h"

#include "app/figures/panels/plotted.h"
#include "core/workbench/history_views.h"
#include "core/workbench/workbench.h"

#include <QDateTime>
#include <QLocale>
#include <QTimeZone>
#include <fmt/core.h>

namespace takt {
namespace {

constexpr Nanos hour = 3600 * nanosPerSecond;
constexpr Nanos day = 24 * hour;
constexpr std::size_t mostNamedChanges = 4;

double placeOf(Nanos time) {
    return static_cast<double>(time) / hour;
}

FigureAxis dateAxis(const History& history) {
    const Nanos span = history.to - history.from;
    FigureAxis axis{"Time (UTC)",
                    {placeOf(history.from), placeOf(history.to + span / 100)},
                    hour,
                    FigureAxis::Quantity::date};
    const Nanos step = span < 2 * day ? 6 * hour : day;
    for (Nanos time = history.from - history.from % step + step; time <= history.to; time += step) {
        const QDateTime date =
            QDateTime::fromSecsSinceEpoch(time / nanosPerSecond, QTimeZone::utc());
        const bool year = span > 100 * day;
        if (year ? date.date().day() == 1 : span < 10 * day || date.date().dayOfWeek() == 1) {
            const char* form = year ? "MMM yy" : time % day == 0 ? "d MMM" : "hh:mm";
            axis.ticks.push_back({placeOf(time), QLocale::c().toString(date, form).toStdString()});
        }
    }
    for (const History::Change& change : history.changes) {
        const std::size_t place = axis.deadlines.size() + 1;
        axis.deadlines.push_back(
            {static_cast<double>(change.time),
             place + mostNamedChanges > history.changes.size()
                 ? fmt::format("{}: {}", place, change.ofKernel ? "kernel" : "set-up")
                 : ""});
    }
    return axis;
}

/// Windows that follow on each other, and are no more than fit one column.
std::vector<std::span<const TimeWindow>> stretchesOf(const History& history, int columns) {
    const Nanos width = (history.to - history.from) / columns;
    std::vector<std::span<const TimeWindow>> stretches;
    for (const TimeWindow& window : history.windows) {
        const std::span<const TimeWindow> last =
            stretches.empty() ? std::span<const TimeWindow>() : stretches.back();
        if (!last.empty() && window.start == last.back().start + TimeWindow::length &&
            window.start - last.front().start < width) {
            stretches.back() = {last.data(), last.size() + 1};
        } else {
            stretches.emplace_back(&window, 1);
        }
    }
    return stretches;
}

Panel maximaPanel(const History& history, std::span<const std::span<const TimeWindow>> stretches,
                  int columns) {
    const TimeWindow& worst = *history.worst();
    const auto highest = static_cast<double>(std::max<Nanos>(worst.max, 1));
    std::vector<Span> all{{0, highest}};
    const Series series = seriesOf(history);
    const Plotted plotted{{&series}};
    const std::vector<Deadline> deadlines = deadlinesOf({&plotted, 1}, {}, all);
    Panel panel{fmt::format("{}: the {} of each 5 minutes", history.label(),
                            isLatency(history.metric) ? "maximum" : "largest magnitude"),
                dateAxis(history), durationAxis(metricTitle(history.metric), all[0], 0.08)};
    panel.y.deadlines = deadlines;
    panel.y.range.from = 0;
    Curve bars{"Max", RunId{1}, Curve::Shape::cells};
    for (const std::span<const TimeWindow> stretch : stretches) {
        const auto max = static_cast<double>(std::ranges::max(stretch, {}, &TimeWindow::max).max);
        const Nanos from = std::max(stretch.front().start, history.from);
        // A short run in a long time still fills a column.
        const Nanos to = std::max(stretch.back().start + TimeWindow::length,
                                  from + (history.to - history.from) / columns);
        bars.points.insert(bars.points.end(),
                           {{placeOf(from), 0}, {placeOf(to), panel.y.place(max)}});
    }
    bars.extremes = {{placeOf(worst.start + TimeWindow::length / 2), panel.y.place(highest)}};
    panel.curves = {std::move(bars)};
    return panel;
}

Curve rateCurve(std::span<const std::span<const TimeWindow>> stretches,
                std::int64_t TimeWindow::*rate) {
    Curve curve{.shape = Curve::Shape::heavyLine};
    for (const std::span<const TimeWindow> stretch : stretches) {
        const std::int64_t highest = std::ranges::max(stretch, {}, rate).*rate;
        const double from = placeOf(stretch.front().start);
        if (highest == missing) {
            continue;
        }
        if (!curve.points.empty() && curve.points.back().x < from) {
            curve.points.push_back({from, lineBreak});
        }
        curve.points.insert(
            curve.points.end(),
            {{from, static_cast<double>(highest)},
             {placeOf(stretch.back().start + TimeWindow::length), static_cast<double>(highest)}});
    }
    return curve;
}

} // namespace

Figure historyFigure(const History& history, int columns) {
    const std::vector<std::span<const TimeWindow>> stretches = stretchesOf(history, columns);
    Figure figure{.panels = {maximaPanel(history, stretches, columns)},
                  .markNotes = {"A ring marks the maximum of maxima."}};
    Panel traffic{.x = figure.panels[0].x, .y = {.label = "Frames (1/s)"}};
    traffic.x.deadlines.clear();
    for (const auto& [label, rate] : {std::pair("Real-time traffic", &TimeWindow::ownRate),
                                      {"Other traffic", &TimeWindow::otherRate}}) {
        Curve curve = rateCurve(stretches, rate);
        std::tie(curve.label, curve.run) = std::pair(label, RunId{std::ssize(traffic.curves) + 2});
        for (const Point& point : curve.points) {
            traffic.y.range = widened(traffic.y.range, point.y * 1.1);
        }
        if (!curve.points.empty()) {
            traffic.curves.push_back(std::move(curve));
        }
    }
    if (!traffic.curves.empty()) {
        traffic.title = traffic.curves.size() == 1 ? traffic.curves[0].label : "";
        traffic.y.range.from = -0.05 * traffic.y.range.to;
        figure.panels[0].x.label.clear();
        figure.panels.push_back(std::move(traffic));
    }
    if (const std::string caveat = originCaveat({.origin = history.origin}); !caveat.empty()) {
        figure.notes.push_back(caveat);
    }
    return figure;
}

Figure historyHistogram(const History& history) {
    Figure figure = makeFigure(std::array{seriesOf(history)}, {});
    figure.panels[0].title = "The samples of " + formatCount(history.runsWithSamples, "run");
    return figure;
}

} // namespace takt

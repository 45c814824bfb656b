#include "app/figures/drawing/export.h"
#include "core/analysis/samples/statistics.h"
#include "tests/app/window.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

Series generated(long long id, std::int64_t count, Nanos step,
                 const std::function<Nanos(std::int64_t)>& value) {
    const auto samples = std::make_shared<Samples>();
    samples->start = today;
    samples->step = step;
    SampleWriter writer(*samples);
    for (std::int64_t n = 0; n < count; ++n) {
        writer.add(today + n * millisecond, n + 1, value(n));
    }
    writer.finish();
    const Summary summary{.periodNs = 1e6, .statistics = statistics(*samples)};
    return {{{.id = RunId{id},
              .name = "run",
              .origin = Origin::generated,
              .measurements = {{.summary = summary}}}},
            samples};
}

/// The extent of a curve along one axis, in that axis's places.
Span reach(const Curve& curve, double Point::*axis) {
    Span span{1e300, -1e300};
    for (const Point& point : curve.points) {
        span = std::isnan(point.y)
                   ? span
                   : Span{std::min(span.from, point.*axis), std::max(span.to, point.*axis)};
    }
    return span;
}

} // namespace

TEST_CASE_METHOD(Window,
                 "a vector figure of ten million samples is under 1 MB, and shows the worst") {
    std::minstd_rand random(1);
    const Series series = generated(1, 10'000'000, 1, [&](std::int64_t n) {
        return n == 6'543'210 ? 23'460 : static_cast<Nanos>(random() % 100 * (random() % 100));
    });
    for (const FigureKind kind :
         {FigureKind::time, FigureKind::histogram, FigureKind::percentile, FigureKind::heat}) {
        const Figure made = makeFigure({&series, 1}, {.kind = kind});
        const Panel& panel = made.panels.at(0);
        const bool across = kind == FigureKind::histogram;
        const FigureAxis& axis = across ? panel.x : panel.y;
        const double top = reach(panel.curves.at(0), across ? &Point::x : &Point::y).to;
        CAPTURE(kind);
        CHECK_THAT(axis.valueAt(top),
                   near(23'460, across || kind == FigureKind::heat ? 500 : 1e-6));
        CHECK(top < axis.range.to);
        CHECK(figureVectors(made, FigureFormat::svg).size() < 1'000'000);
        CHECK(figureVectors(made, FigureFormat::pdf).size() < 1'000'000);
    }
}

TEST_CASE(
    "55 ns beside 23 µs are both readable, and no bin is a fraction of the timestamp resolution") {
    const std::array series{generated(1, 12'000, 5, [](std::int64_t n) { return n % 12 * 5 - 25; }),
                            generated(2, 4693, 5, [](std::int64_t n) { return n * 5 - 11'210; })};
    const Layout layout = GENERATE(Layout::overlaid, Layout::linked);
    const Figure made = makeFigure(series, {.layout = layout});
    const Panel& panel = made.panels.at(0);

    CHECK(reach(panel.curves.at(0), &Point::x).width() > 0.15 * panel.x.range.width());
    CHECK(reach(made.panels.back().curves.back(), &Point::x).width() > 0.9 * panel.x.range.width());
    CHECK(reach(panel.curves[0], &Point::y).to == 1000);
    // Evenly spread, one to each step, and so level however the bins widen.
    const Curve& wide = made.panels.back().curves.back();
    CHECK(reach(wide, &Point::y).to == 1);
    CHECK(wide.points.at(wide.points.size() / 4).y == 1);
    for (const Point& point : panel.curves[0].points) {
        CHECK_THAT(std::remainder(panel.x.valueAt(point.x) + 2.5, 5), near(0, 1e-6));
    }
    CHECK_FALSE(makeFigure(series, {.scale = Scale::linear}).panels[0].x.knee);
}

TEST_CASE("what a figure shows survives being written as options") {
    const FigureRequest request{.kind = FigureKind::heat,
                                .phase = true,
                                .layout = Layout::linked,
                                .span = Span{86'000'000'000'001, 86'000'000'000'999}};
    const FigureRequest again = requestOf(optionsOf(request));
    CHECK(again.span == request.span);
    CHECK(optionsOf(again) == optionsOf(request));
}

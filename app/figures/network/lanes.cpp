#include "app/figures/network/lanes.h"

#include "core/workbench/network_views.h"

#include <fmt/core.h>

#include <QString>

namespace takt {
namespace {

std::vector<std::size_t> streamsWithLanes(const Wire& wire, const FigureRequest& request) {
    std::vector<std::size_t> streams = streamsMatching(wire.network(), request.streams);
    std::erase_if(streams, [](std::size_t each) { return each >= Wire::mostLanes - 1; });
    return streams;
}

} // namespace

std::size_t laneCountOf(const Wire& wire, const FigureRequest& request) {
    return streamsWithLanes(wire, request).size();
}

LaneRows::LaneRows(const Wire& wire, const FigureRequest& request) {
    if (const auto length = static_cast<double>(wire.network().length);
        request.span && (request.span->from > length || request.span->to < 0)) {
        throw InputError(fmt::format("That span is outside the capture, which lasts {}.",
                                     formatDuration(length)));
    }
    const std::vector<NetworkStream>& streams = wire.network().streams;
    const std::vector<std::size_t> wanted = streamsWithLanes(wire, request);
    if (wanted.empty()) {
        throw InputError(
            fmt::format("No stream{} has '{}' in its name.",
                        streams.size() >= Wire::mostLanes ? " among the first 255" : "",
                        singleLine(request.streams)));
    }
    if (request.firstLane >= wanted.size()) {
        throw InputError(fmt::format("There are only {} lanes.", wanted.size()));
    }
    const auto shown = std::span(wanted).subspan(
        request.firstLane, std::min(request.laneCount, wanted.size() - request.firstLane));
    if (const auto others = std::ssize(streams) - std::ssize(shown); others > 0) {
        rows_.push_back({.name = formatCount(others, "other stream"), .lanes = ~Wire::Lanes()});
    }
    laneRows_.resize(Wire::mostLanes);
    std::vector<std::string> names;
    for (const std::size_t each : shown) {
        names.push_back(streams[each].name);
    }
    std::ranges::sort(names);
    for (std::size_t left = shown.size(); left > 0; --left) {
        const std::size_t stream = shown[left - 1];
        laneRows_[stream] = count();
        rows_.push_back({shortenedName(streams[stream].name, names), streams[stream].role});
        rows_.front().lanes.reset(stream);
        rows_.back().lanes.set(stream);
    }
}

Panel LaneRows::emptyPanel() const {
    constexpr Curve::Shape cells = Curve::Shape::cells;
    // In the order of Role.
    Panel panel{.y = {.range = {-0.6, count() - 0.4}, .quantity = FigureAxis::Quantity::none},
                .curves = {{"cyclic", RunId{1}, cells},
                           {"load", RunId{5}, cells},
                           {"other", RunId{7}, cells}},
                .height = lanesHeight(count()),
                .keyed = false,
                .laneRows = laneRows_};
    for (const Row& row : rows_) {
        panel.y.ticks.push_back({static_cast<double>(panel.y.ticks.size()), row.name});
    }
    return panel;
}

void LaneRows::addBox(Panel& panel, int row, Span x, double height) const {
    std::vector<Point>& points =
        panel.curves.at(static_cast<std::size_t>(rows_[static_cast<std::size_t>(row)].role)).points;
    points.insert(points.end(), {{x.from, row - height / 2}, {x.to, row + height / 2}});
}

Figure networkFigureOf(const Run& run, const FigureRequest& request) {
    Figure figure{.title = runLabel(run)};
    if (request.style.title && !runNotes(run).empty()) {
        figure.notes.push_back(runLabel(run) + ".");
    }
    if (const std::string caveat = originCaveat(run); !caveat.empty()) {
        figure.notes.push_back(caveat);
    }
    for (const Notice& each : run.notices) {
        // A check of gates has the run's doubts among its own.
        if (request.kind != FigureKind::gates &&
            (each.isDoubt() || each.code == notice_codes::slicedProtocol)) {
            figure.notes.push_back(each.text);
        }
    }
    return figure;
}

std::string shortenedName(const std::string& name, std::span<const std::string> others) {
    constexpr qsizetype mostLetters = 46;
    constexpr qsizetype headLetters = 16;
    QString words = QString::fromStdString(singleLine(name));
    qsizetype shared = 0;
    // In that order, the most alike are its neighbours.
    const auto [first, end] = std::ranges::equal_range(others, name);
    for (const std::string& other : std::ranges::subrange(first - (first != others.begin() ? 1 : 0),
                                                          end + (end != others.end() ? 1 : 0))) {
        const auto own = std::ranges::mismatch(name, other).in1;
        shared = other == name ? shared : std::max<qsizetype>(shared, own - name.begin());
    }
    if (words.size() > mostLetters && shared >= mostLetters - 4) {
        constexpr qsizetype tailLetters = mostLetters - headLetters - 1;
        words = words.left(headLetters) + "…" +
                words.mid(std::min(shared - tailLetters / 2, words.size() - tailLetters));
    }
    return (words.size() > mostLetters ? words.left(mostLetters - 1) + "…" : words).toStdString();
}

} // namespace takt

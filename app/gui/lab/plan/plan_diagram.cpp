#include "app/gui/lab/plan/plan_diagram.h"

#include "app/figures/palette.h"
#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/lab/plan/plan_fields.h"
#include "app/gui/shared/labels.h"
#include "core/model/units.h"

#include <QPainter>

namespace takt::gui {
namespace {

constexpr int nodeHeight = 32;
constexpr int arrowPitch = 17;
constexpr qsizetype mostArrows = 3;
constexpr qsizetype mostNodes = 5;

const lab::Cell& cellOf(const lab::Plan& plan, const FormScope& scope) {
    const auto found = std::ranges::find_if(plan.cells, [&](const lab::Cell& each) {
        const auto load = each.coordinates.find("load");
        return scope.configuration.value_or(each.configuration) == each.configuration &&
               (!scope.load || (load != each.coordinates.end() && load->second == scope.load));
    });
    return found != plan.cells.end() ? *found : plan.cells.front();
}

/// The devices that it goes to, or else its address.
std::vector<std::string> endsOf(const lab::StreamPlan& stream) {
    if (stream.receiver) {
        return {*stream.receiver};
    }
    if (!stream.echo.servers.empty()) {
        return stream.echo.servers;
    }
    return {stream.ethernet ? stream.address : stream.address.substr(0, stream.address.rfind(':'))};
}

QString streamWords(const lab::StreamPlan& stream) {
    return text((stream.name.empty() ? "" : stream.name + ", ") + "every " +
                formatDuration(stream.periodNs) + (stream.margin ? ", launch time" : ""));
}

} // namespace

PlanDiagram::PlanDiagram() {
    setAccessibleName(tr("Diagram"));
    setFixedHeight(nodeHeight + mostArrows * arrowPitch + 8);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    setFont(small);
}

qsizetype PlanDiagram::nodeFor(const std::string& name, const QString& detail) {
    const auto known = std::ranges::find(nodes_, text(name), &Node::name) - nodes_.begin();
    if (known == nodes_.size()) {
        nodes_.append({text(name), detail});
    }
    return known;
}

void PlanDiagram::addArrow(const Arrow& arrow) {
    const auto same = std::ranges::find_if(arrows_, [&](const Arrow& each) {
        return each.from == arrow.from && each.to == arrow.to && each.isLoad == arrow.isLoad;
    });
    if (same != arrows_.end() && arrows_.size() >= mostArrows) {
        same->words += "; " + arrow.words;
    } else {
        arrows_.append(arrow);
    }
}

void PlanDiagram::addTraffic(const lab::Cell& cell) {
    for (const lab::StreamPlan& stream :
         cell.kind.sendsFrames ? cell.streams : std::vector<lab::StreamPlan>()) {
        for (const std::string& end : endsOf(stream)) {
            addArrow({nodeFor(stream.sender), nodeFor(end), streamWords(stream), false,
                      cell.kind.awaitsReplies});
        }
    }
    if (cell.observe) {
        addArrow({nodeFor(cell.observe->device), nodeFor("the network"), tr("your program"), false,
                  true});
    }
    for (const lab::IperfPlan& each : cell.load.iperf) {
        addArrow({nodeFor(each.from), nodeFor(each.to), "iperf3", true});
    }
    for (const auto& each : cell.load.stress) {
        const qsizetype node = nodeFor(each.device);
        nodes_[node].detail += tr(" + stress");
    }
}

void PlanDiagram::show(const PlanDocument& document, const FormScope& scope) {
    const std::vector<std::string> devices = document.toml()->keys({"devices"});
    // A value that is half typed should not make the streams blink.
    if (document.plan() == nullptr && !arrows_.isEmpty() && devices == devices_) {
        return;
    }
    devices_ = devices;
    nodes_.clear();
    arrows_.clear();
    tap_.clear();
    for (const std::string& name : devices) {
        nodeFor(name, text(document.toml()->value({"devices", name, "interface"}).value_or("")));
    }
    if (const lab::Plan* plan = document.plan()) {
        const lab::Cell& cell = cellOf(*plan, scope);
        addTraffic(cell);
        tap_ = !plan->capture || !cell.kind.isOneWay() ? QString()
               : plan->capture->tapFile                ? tr("tap")
                                                       : tr("capture");
    }
    QStringList lines;
    for (const Arrow& each : arrows_) {
        lines << tr("%1 to %2: %3").arg(nodes_[each.from].name, nodes_[each.to].name, each.words);
    }
    setAccessibleDescription(lines.join('\n'));
    setToolTip(lines.isEmpty() ? QString() : plainToolTip(lines.join('\n')));
    update();
}

double PlanDiagram::middleOf(qsizetype node) const {
    const qsizetype shown = std::clamp<qsizetype>(nodes_.size(), 2, mostNodes);
    const double margin = std::min(62.0, width() / 2.0 / static_cast<double>(shown));
    return margin + (width() - 2 * margin) * static_cast<double>(std::min(node, shown - 1)) /
                        static_cast<double>(shown - 1);
}

void PlanDiagram::paintArrow(QPainter& painter, const Arrow& arrow, double y) const {
    const double from = middleOf(arrow.from);
    // One that stays on its device points inwards.
    const double to = middleOf(arrow.to) != from ? middleOf(arrow.to)
                                                 : from + (from < width() / 2.0 ? 150 : -150);
    const QColor colour =
        arrow.isLoad ? quietColour(palette()) : themeOf(palette()).colourOf(RunId{1});
    painter.setPen(QPen(colour, 1.5, arrow.isLoad ? Qt::DashLine : Qt::SolidLine));
    painter.drawLine(QPointF(from, y), QPointF(to, y));
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    const auto head = [&](double tip, double tail) {
        const double back = tip + (tail > tip ? 8 : -8);
        painter.drawPolygon(QPolygonF({{tip, y}, {back, y - 3.5}, {back, y + 3.5}}));
    };
    head(to, from);
    if (arrow.returns) {
        head(from, to);
    }
    painter.setPen(palette().color(QPalette::WindowText));
    const QRectF place(std::min(from, to) + 32, y - arrowPitch + 1, std::abs(to - from) - 40,
                       arrowPitch - 2);
    const QString words = arrow.words + (arrow.from == arrow.to ? tr(", to itself") : QString());
    painter.drawText(
        place, Qt::AlignCenter,
        fontMetrics().elidedText(words, Qt::ElideRight, static_cast<int>(place.width())));
}

void PlanDiagram::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto box = [&](const QRectF& place, const QString& name, const QString& detail) {
        const auto fitted = [&](const QString& words) {
            return fontMetrics().elidedText(words, Qt::ElideMiddle,
                                            static_cast<int>(place.width()) - 6);
        };
        painter.setPen(quietColour(palette()));
        painter.setBrush(palette().base());
        painter.drawRoundedRect(place, 4, 4);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(place, Qt::AlignCenter,
                         fitted(name) + (detail.isEmpty() ? "" : "\n" + fitted(detail.trimmed())));
    };
    if (nodes_.isEmpty()) {
        painter.setPen(quietColour(palette()));
        painter.drawText(rect(), Qt::AlignCenter,
                         tr("The devices and their streams will be drawn here."));
    }
    const double half = std::min(middleOf(0) - 2, (middleOf(1) - middleOf(0)) / 2 - 3);
    for (qsizetype place = 0; place < std::min(nodes_.size(), mostNodes); ++place) {
        const bool standsForRest = place == mostNodes - 1 && nodes_.size() > mostNodes;
        painter.setPen(QPen(quietColour(palette()), 1, Qt::DotLine));
        painter.drawLine(QPointF(middleOf(place), nodeHeight),
                         QPointF(middleOf(place), height() - 2));
        box({middleOf(place) - half, 1, 2 * half, nodeHeight - 1}, nodes_[place].name,
            standsForRest ? tr("and %1 more").arg(nodes_.size() - mostNodes)
                          : nodes_[place].detail);
    }
    for (qsizetype row = 0; row < std::min(arrows_.size(), mostArrows); ++row) {
        paintArrow(painter, arrows_[row], nodeHeight + arrowPitch * static_cast<double>(row + 1));
    }
    if (!tap_.isEmpty() && !arrows_.isEmpty()) {
        // Across the streams, where they leave the sender.
        painter.translate(middleOf(arrows_[0].from) + (arrows_[0].to < arrows_[0].from ? -30 : 14),
                          height() - 2);
        painter.rotate(-90);
        box({0, 0, height() - nodeHeight - 5.0, 16}, tap_, {});
    }
}

} // namespace takt::gui

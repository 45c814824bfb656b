#include "app/gui/shared/plot_pointer.h"

#include "core/analysis/reduce/histogram.h"
#include "core/network/wire.h"

#include <QVBoxLayout>
#include <qcustomplot.h>

namespace takt::gui {
namespace {

constexpr double fewestCyclesShown = 8;
constexpr double cyclesAroundJump = 25;
constexpr double zoomPerNotch = 0.7;
constexpr double leastDragPixels = 4;

void paintReading(QPainter& painter, const PlotReadout& reading, const QPalette& palette) {
    QColor ink = palette.color(QPalette::Text);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(ink, 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(reading.pixel, 3, 3);
    ink.setAlpha(70);
    painter.setPen(ink);
    painter.drawLine(QPointF(reading.pixel.x(), reading.area.top()),
                     QPointF(reading.pixel.x(), reading.area.bottom()));

    // In the corner that is furthest from the spot, so that it hides nothing near it.
    QRect box = painter.fontMetrics().boundingRect({}, 0, reading.words).adjusted(-6, -3, 6, 3);
    const QPoint middle = reading.area.center();
    box.moveLeft(std::max(0, reading.pixel.x() > middle.x() ? reading.area.left() + 4
                                                            : reading.area.right() - box.width()));
    box.moveTop(reading.pixel.y() > middle.y() ? reading.area.top()
                                               : reading.area.bottom() - box.height() - 3);
    painter.setBrush(palette.color(QPalette::Window));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(palette.color(QPalette::Text));
    painter.drawText(box, Qt::AlignCenter, reading.words);
}

} // namespace

PlotPointer::PlotPointer(QWidget* plot) {
    auto* layout = new QVBoxLayout(plot);
    layout->setContentsMargins({});
    layout->addWidget(this);
    setAccessibleName(tr("Plot area"));
    setMouseTracking(true);
}

void PlotPointer::setSeries(const std::vector<Series>& series, const FigureRequest& request) {
    series_ = series;
    along_ = request.along;
    ofValues_ = request.kind == FigureKind::histogram;
    whole_ = {};
    perCycle_ = std::numeric_limits<double>::infinity();
    for (const Series& each : series) {
        if (request.isAgainstTime() && each.wire) {
            // Close enough to see the shortest frame of a fast link.
            constexpr double leastNsShown = 400;
            whole_ = {0, static_cast<double>(each.wire->network().length)};
            perCycle_ = leastNsShown / fewestCyclesShown;
        } else if (request.isAgainstTime() && each.samples && each.samples->count() > 0) {
            const Span own = wholeSpan(*each.samples, along_);
            whole_ = {std::min(whole_.from, own.from), std::max(whole_.to, own.to)};
            // A group's replies are many to a cycle.
            const double cycles = std::min(static_cast<double>(each.samples->count()),
                                           wholeSpan(*each.samples, Along::frame).width());
            perCycle_ = std::min(perCycle_, own.width() / cycles);
        } else if (ofValues_ && each.samples && each.samples->count() > 0) {
            const auto step = static_cast<double>(each.samples->step);
            const Span own = extentOf(std::vector{each.samples.get()});
            whole_ = whole_.width() > 0 ? whole_ : own;
            whole_ = {std::min(whole_.from, own.from - step), std::max(whole_.to, own.to + step)};
            perCycle_ = std::min(perCycle_, step);
        }
    }
    shown_ = request.span && whole_.width() > 0 && !ofValues_ ? *request.span : whole_;
    selection_.reset();
    marked_.reset();
    drag_ = Drag::none;
    setFocusPolicy(whole_.width() > 0 ? Qt::StrongFocus : Qt::NoFocus);
}

void PlotPointer::setDrawn(const Figure* figure, std::vector<QCPAxisRect*> areas) {
    figure_ = figure;
    areas_ = std::move(areas);
    update();
}

void PlotPointer::zoomTo(Span span) {
    const double width =
        std::min(std::max(span.width(), fewestCyclesShown * perCycle_), whole_.width());
    const double from =
        std::max(whole_.from, std::min((span.from + span.to - width) / 2, whole_.to - width));
    shown_ = width < whole_.width() ? Span{from, from + width} : whole_;
    emit zoomed();
}

void PlotPointer::select(std::optional<Span> span) {
    if (std::exchange(selection_, span) != span) {
        emit selected();
    }
    update();
}

void PlotPointer::jumpTo(const Sample& sample) {
    marked_ = sample;
    const double reach = cyclesAroundJump * perCycle_;
    zoomTo({sample.at(along_) - reach, sample.at(along_) + reach});
}

void PlotPointer::scale(double factor, double centre) {
    factor = std::max(factor, fewestCyclesShown * perCycle_ / shown_.width());
    zoomTo({centre - (centre - shown_.from) * factor, centre + (shown_.to - centre) * factor});
}

void PlotPointer::shift(double by) {
    zoomTo({shown_.from + by, shown_.to + by});
}

double PlotPointer::positionAt(double pixel) const {
    if (ofValues_) {
        const auto own = std::ranges::find_if(
            areas_, [&](const QCPAxisRect* each) { return pixel <= each->right(); });
        const auto place =
            std::min(static_cast<std::size_t>(own - areas_.begin()), areas_.size() - 1);
        return figure_->panels[place].x.valueAt(
            areas_[place]->axis(QCPAxis::atBottom)->pixelToCoord(pixel));
    }
    // From what was asked for, as the figure may lag behind the mouse.
    const FigureAxis axis = axisAlong(along_, shown_);
    return axis.valueAt(axis.range.from +
                        axis.range.width() * (pixel - areas_[0]->left()) / areas_[0]->width());
}

std::optional<PlotReadout> PlotPointer::reading() const {
    for (std::size_t index = 0; mouse_ && drag_ == Drag::none && index < areas_.size(); ++index) {
        if (areas_[index]->rect().contains(mouse_->toPoint())) {
            return readAt(figure_->panels[index], *areas_[index], *mouse_, series_,
                          navigable() && !ofValues_ ? std::optional(along_) : std::nullopt);
        }
    }
    if (marked_ && navigable()) {
        const PlotReadout own = readingOf(*marked_, figure_->panels[0], *areas_[0], along_);
        return own.area.contains(own.pixel.toPoint()) ? std::optional(own) : std::nullopt;
    }
    return std::nullopt;
}

QString PlotPointer::readout() const {
    return reading().value_or(PlotReadout()).words;
}

void PlotPointer::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    QColor tint = palette().color(QPalette::Active, QPalette::Highlight);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(tint);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
    if (selection_ && navigable()) {
        const QRectF area = areas_[0]->rect();
        const auto pixel = [&](double at) {
            return std::clamp(
                areas_[0]->axis(QCPAxis::atBottom)->coordToPixel(figure_->panels[0].x.place(at)),
                area.left(), area.right());
        };
        tint.setAlpha(55);
        painter.fillRect(QRectF(QPointF(pixel(selection_->from), area.top()),
                                QPointF(pixel(selection_->to), area.bottom())),
                         tint);
    }
    if (const std::optional<PlotReadout> now = reading()) {
        paintReading(painter, *now, palette());
    }
}

void PlotPointer::wheelEvent(QWheelEvent* event) {
    // Beside the axes, the wheel scrolls a page of many panels.
    const QPoint at = event->position().toPoint();
    if (!navigable() || std::ranges::none_of(areas_, [&](const QCPAxisRect* area) {
            return area->rect().contains(at);
        })) {
        event->ignore();
        return;
    }
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    if (std::abs(notches.x()) > std::abs(notches.y()) ||
        event->modifiers().testFlag(Qt::ShiftModifier)) {
        shift(-(notches.x() + notches.y()) * shown_.width() / 10);
    } else {
        scale(std::pow(zoomPerNotch, notches.y()),
              std::clamp(positionAt(at.x()), shown_.from, shown_.to));
    }
}

void PlotPointer::mousePressEvent(QMouseEvent* event) {
    const bool plain = event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier;
    drag_ = !navigable() ? Drag::none : selects_ && plain ? Drag::select : Drag::pan;
    grabbed_ = event->position().x();
}

void PlotPointer::mouseMoveEvent(QMouseEvent* event) {
    mouse_ = event->position();
    if (drag_ == Drag::pan && navigable()) {
        shift(positionAt(std::exchange(grabbed_, mouse_->x())) - positionAt(mouse_->x()));
    } else if (drag_ == Drag::select && navigable() &&
               std::abs(mouse_->x() - grabbed_) >= leastDragPixels) {
        const auto end = [&](double pixel) {
            return std::clamp(positionAt(pixel), shown_.from, shown_.to);
        };
        select(Span{end(std::min(grabbed_, mouse_->x())), end(std::max(grabbed_, mouse_->x()))});
    }
    update();
}

void PlotPointer::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(drag_, Drag::none) == Drag::select &&
        std::abs(event->position().x() - grabbed_) < leastDragPixels) {
        select(std::nullopt);
        mouse_ = event->position();
        if (const std::optional<Sample> sample = reading().value_or(PlotReadout()).sample) {
            emit clicked(*sample);
        }
    }
    update();
}

void PlotPointer::mouseDoubleClickEvent(QMouseEvent*) {
    if (navigable()) {
        zoomTo(whole_);
    }
}

void PlotPointer::leaveEvent(QEvent*) {
    mouse_.reset();
    update();
}

void PlotPointer::keyPressEvent(QKeyEvent* event) {
    const int key = navigable() ? event->key() : 0;
    const double middle = (shown_.from + shown_.to) / 2;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        scale(key == Qt::Key_Minus ? 2 : 0.5, middle);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        shift(shown_.width() / (key == Qt::Key_Left ? -5 : 5));
    } else if (key == Qt::Key_Home) {
        zoomTo(whole_);
    } else if (selects_ &&
               (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Escape)) {
        select(key == Qt::Key_Escape ? std::nullopt : zoom());
    } else {
        event->ignore();
    }
}

} // namespace takt::gui

#include "app/gui/shared/figure_view.h"

#include "app/figures/drawing/draw.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"

#include <QStackedLayout>
#include <qcustomplot.h>

namespace takt::gui {
namespace {

constexpr int leastPanelHeight = 150;
constexpr int leastPanelWidth = 250;

} // namespace

FigureView::FigureView(const QString& accessibleName)
    : stack_(new QStackedLayout(this)), plot_(new QCustomPlot), pointer_(new PlotPointer(plot_)),
      message_(quietLabel()) {
    setAccessibleName(accessibleName);
    message_->setAlignment(Qt::AlignCenter);
    message_->setWordWrap(true);
    message_->setMargin(24);
    message_->setBackgroundRole(QPalette::Base);
    message_->setAutoFillBackground(true);
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    plot_->setFocusPolicy(Qt::NoFocus);
    stack_->addWidget(message_);
    stack_->addWidget(plot_);
    setMinimumSize(220, leastPanelHeight);
    connect(&making_, &LatestJob::failed, this, &FigureView::showMessage);
    connect(pointer_, &PlotPointer::zoomed, this, [this] {
        const std::optional<Span> zoom = pointer_->zoom();
        if (request_.isAgainstTime()) {
            request_.span = zoom;
        } else {
            request_.xRange = zoom ? std::optional(TypedRange{*zoom, true}) : std::nullopt;
        }
        remake();
    });
}

void FigureView::showSeries(std::vector<Series> series, const FigureRequest& request) {
    series_ = std::move(series);
    request_ = request;
    pointer_->setSeries(series_, request_);
    making_.abandon();
    remake();
}

void FigureView::showFigure(Figure figure) {
    making_.abandon();
    series_.clear();
    pointer_->setSeries({}, {});
    draw(std::move(figure));
}

void FigureView::showMessage(const QString& message) {
    making_.abandon();
    series_.clear();
    pointer_->setSeries({}, {});
    pointer_->setDrawn(nullptr, {});
    figure_.reset();
    message_->setText(inWindowWords(message));
    stack_->setCurrentWidget(message_);
    setMinimumHeight(leastPanelHeight);
    emit changed();
}

QString FigureView::message() const {
    return figure_ ? QString() : message_->text();
}

void FigureView::remake() {
    if (series_.empty() && figure_) {
        // Later, as drawing may change the size again.
        QMetaObject::invokeMethod(
            this,
            [this] {
                if (series_.empty() && figure_) {
                    draw(*figure_);
                }
            },
            Qt::QueuedConnection);
    }
    // Restarting for every mouse event would show nothing until the mouse came to rest.
    stale_ = making_.busy();
    if (stale_ || series_.empty()) {
        return;
    }
    FigureRequest request = request_;
    request.columns = std::max(200, qRound(width() * devicePixelRatioF()));
    request.across = width() / leastPanelWidth;
    making_.start([series = series_, request](
                      const Progress& progress) { return makeFigure(series, request, progress); },
                  [this](Figure figure) {
                      draw(std::move(figure));
                      if (stale_) {
                          remake();
                      }
                  });
}

void FigureView::draw(Figure figure) {
    if (!captions_) {
        notes_ = std::exchange(figure.notes, {});
        figure.markNotes.clear();
        figure.title.clear();
        figure.panels.at(0).title.clear();
    }
    for (std::string& note : figure.notes) {
        note = inWindowWords(text(note)).toStdString();
    }
    // Its areas are about to be deleted, and a replot paints it at once.
    pointer_->setDrawn(nullptr, {});
    figure_ = std::move(figure);
    Drawn drawn = drawFigure(*plot_, *figure_, themeOf(palette()), size());
    const int rows = figure_->panelRows();
    // Named rows must not run into each other.
    const FigureAxis& y = figure_->panels.at(0).y;
    const int named =
        y.quantity == FigureAxis::Quantity::none ? 60 + 15 * static_cast<int>(y.ticks.size()) : 0;
    setMinimumHeight((rows > 1 || captions_) && !figure_->wantedHeight()
                         ? std::max((leastPanelHeight - 25) * rows, named) + drawn.textHeight
                         : leastPanelHeight);
    stack_->setCurrentWidget(plot_);
    plot_->setBufferDevicePixelRatio(devicePixelRatioF());
    pointer_->setDrawn(&*figure_, std::move(drawn.areas));
    plot_->replot();
    emit changed();
}

void FigureView::resizeEvent(QResizeEvent*) {
    remake();
}

void FigureView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        remake();
    }
}

} // namespace takt::gui

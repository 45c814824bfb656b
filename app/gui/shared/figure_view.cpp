#include "app/gui/shared/figure_view.h"

#include "app/figures/draw.h"
#include "app/figures/export.h"
#include "app/gui/shared/export_dialog.h"
#include "app/gui/shared/labels.h"

#include <qcustomplot.h>

#include <QStackedLayout>

namespace takt::gui {
namespace {

constexpr int leastPanelHeight = 170;
constexpr int leastPanelWidth = 250;
constexpr double fewestFramesShown = 8;

} // namespace

FigureView::FigureView()
    : stack_(new QStackedLayout(this)), plot_(new QCustomPlot), message_(quietLabel()) {
    message_->setAlignment(Qt::AlignCenter);
    message_->setWordWrap(true);
    message_->setMargin(24);
    stack_->addWidget(message_);
    stack_->addWidget(plot_);
    plot_->installEventFilter(this);
    setMinimumWidth(240);
    connect(&making_, &LatestJob::failed, this, &FigureView::showMessage);
    connect(&exporting_, &LatestJob::failed, this, &FigureView::failed);
}

void FigureView::showSeries(std::vector<Series> series, const FigureRequest& request) {
    series_ = std::move(series);
    request_ = request;
    making_.abandon();
    remake();
}

void FigureView::showMessage(const QString& message) {
    making_.abandon();
    series_.clear();
    figure_.reset();
    message_->setText(message);
    stack_->setCurrentWidget(message_);
    setMinimumHeight(0);
    emit changed();
}

QString FigureView::message() const {
    return figure_ ? QString() : message_->text();
}

void FigureView::remake() {
    // Restarting for every mouse event would show nothing until the mouse came to rest.
    stale_ = making_.busy();
    if (stale_) {
        return;
    }
    FigureRequest request = request_;
    request.columns = std::max(200, qRound(width() * devicePixelRatioF()));
    request.across = width() / leastPanelWidth;
    making_.start([series = series_, request](
                      const Progress& progress) { return makeFigure(series, request, progress); },
                  [this](Figure figure) {
                      if (!captions_) {
                          figure.notes.clear();
                          figure.panels.at(0).title.clear();
                      }
                      figure_ = std::move(figure);
                      setMinimumHeight(leastPanelHeight * figure_->panelRows() +
                                       (figure_->legend.empty() ? 0 : leastPanelHeight / 2));
                      stack_->setCurrentWidget(plot_);
                      draw();
                      emit changed();
                      if (stale_) {
                          remake();
                      }
                  });
}

void FigureView::draw() {
    drawFigure(*plot_, *figure_, {palette().color(QPalette::Base), palette().color(QPalette::Text)},
               width());
    plot_->setBufferDevicePixelRatio(devicePixelRatioF());
    plot_->replot();
}

bool FigureView::eventFilter(QObject* watched, QEvent* event) {
    if (!figure_) {
        return QWidget::eventFilter(watched, event);
    }
    if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange) {
        remake();
    }
    const bool zoomable =
        request_.isAgainstTime() && series_.size() == 1 && series_[0].samples != nullptr;
    if (zoomable && zoomOrPan(*event)) {
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

bool FigureView::zoomOrPan(const QEvent& event) {
    const Span whole = wholeSpan(*series_[0].samples, request_.along);
    const Span span = request_.span.value_or(whole);
    const auto pointer = [&] {
        return static_cast<const QSinglePointEvent&>(event).position().x();
    };
    switch (event.type()) {
    case QEvent::Wheel: {
        const double notches = static_cast<const QWheelEvent&>(event).angleDelta().y() / 120.0;
        // A group's replies are many to a cycle.
        const double cycles = std::min(static_cast<double>(series_[0].samples->count()),
                                       wholeSpan(*series_[0].samples, Along::frame).width());
        const double least = whole.width() * fewestFramesShown / cycles;
        const double scale = std::max(std::pow(0.7, notches), least / span.width());
        const double centre = std::clamp(positionAt(pointer()), span.from, span.to);
        showSpan({centre - (centre - span.from) * scale, centre + (span.to - centre) * scale});
        return true;
    }
    case QEvent::MouseButtonPress:
        grabbed_ = pointer();
        return true;
    case QEvent::MouseMove:
        if (static_cast<const QMouseEvent&>(event).buttons() == Qt::LeftButton) {
            const double shift = positionAt(grabbed_) - positionAt(pointer());
            grabbed_ = pointer();
            showSpan({span.from + shift, span.to + shift});
        }
        return true;
    case QEvent::MouseButtonDblClick:
        grabbed_ = pointer();
        showSpan(whole);
        return true;
    default:
        return false;
    }
}

double FigureView::positionAt(double pixel) const {
    return plot_->axisRect()->axis(QCPAxis::atBottom)->pixelToCoord(pixel) *
           figure_->panels[0].x.unit;
}

void FigureView::showSpan(Span span) {
    const Span whole = wholeSpan(*series_[0].samples, request_.along);
    if (span.width() >= whole.width()) {
        request_.span.reset();
    } else {
        const double from = std::max(whole.from, std::min(span.from, whole.to - span.width()));
        request_.span = Span{from, from + span.width()};
    }
    remake();
}

void FigureView::askAndExport(const QString& suggestedName) {
    askForFigureFile(this, suggestedName, [this](const QString& path) { exportTo(path); });
}

void FigureView::exportTo(const QString& path) {
    exporting_.start(
        [series = series_, request = request_](const Progress& progress) {
            return makeFigure(series, request, progress);
        },
        [this, path](const Figure& figure) {
            try {
                exportFigure(figure, path.toStdString());
                emit exported(path);
            } catch (const std::runtime_error& error) {
                emit failed(QString::fromUtf8(error.what()));
            }
        });
}

} // namespace takt::gui

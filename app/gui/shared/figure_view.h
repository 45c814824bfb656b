#pragma once

#include "app/figures/figure.h"
#include "app/gui/shared/latest_job.h"

#include <QWidget>

class QCustomPlot;
class QLabel;
class QStackedLayout;

namespace takt::gui {

/// Shows a figure of some series, or a message in its place. A lone time plot can be zoomed.
class FigureView : public QWidget {
    Q_OBJECT

public:
    FigureView();

    void showSeries(std::vector<Series> series, const FigureRequest& request);
    void showMessage(const QString& message);
    /// For a page that already says which run it shows, and with what caveats.
    void hideCaptions() { captions_ = false; }

    /// What is on screen; null while a message is.
    const Figure* figure() const { return figure_ ? &*figure_ : nullptr; }
    QString message() const;

    /// Asks for a file and writes the figure to it, as zoomed.
    void askAndExport(const QString& suggestedName);

signals:
    void changed();
    void exported(const QString& path);
    void failed(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void remake();
    void draw();
    void exportTo(const QString& path);
    bool zoomOrPan(const QEvent& event);
    double positionAt(double pixel) const;
    void showSpan(Span span);

    QStackedLayout* stack_;
    QCustomPlot* plot_;
    QLabel* message_;
    std::vector<Series> series_;
    FigureRequest request_;
    std::optional<Figure> figure_;
    bool captions_ = true;
    bool stale_ = false;
    double grabbed_ = 0;
    LatestJob making_;
    LatestJob exporting_;
};

} // namespace takt::gui

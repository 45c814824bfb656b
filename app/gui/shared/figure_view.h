#pragma once

#include "app/gui/shared/latest_job.h"
#include "app/gui/shared/plot_pointer.h"

#include <QWidget>

class QCustomPlot;
class QLabel;
class QStackedLayout;

namespace takt::gui {

/// Shows a figure of some series, or a message in its place.
class FigureView : public QWidget {
    Q_OBJECT

public:
    explicit FigureView(const QString& accessibleName);

    void showSeries(std::vector<Series> series, const FigureRequest& request);
    /// One that cannot be zoomed.
    void showFigure(Figure figure);
    void showMessage(const QString& message);
    /// For a page that already says which run it shows, and with what caveats.
    void showCaptions(bool shown) { captions_ = shown; }

    /// What is on screen; null while a message is.
    const Figure* figure() const { return figure_ ? &*figure_ : nullptr; }
    QString message() const;
    /// Those of the figure, if captions are not shown.
    const std::vector<std::string>& hiddenNotes() const { return notes_; }
    /// As it is zoomed.
    const FigureRequest& request() const { return request_; }
    PlotPointer& pointer() { return *pointer_; }

signals:
    void changed();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void remake();
    void draw(Figure figure);

    QStackedLayout* stack_;
    QCustomPlot* plot_;
    PlotPointer* pointer_;
    QLabel* message_;
    std::vector<Series> series_;
    FigureRequest request_;
    std::optional<Figure> figure_;
    std::vector<std::string> notes_;
    bool captions_ = true;
    bool stale_ = false;
    LatestJob making_;
};

} // namespace takt::gui

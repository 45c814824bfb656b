#pragma once

#include "app/gui/shared/plot_reading.h"

#include <QWidget>

class QCPAxisRect;

namespace takt::gui {

/// Lies over a plot, and takes its mouse and keys: the readout, zooming, panning and selecting.
class PlotPointer : public QWidget {
    Q_OBJECT

public:
    explicit PlotPointer(QWidget* plot);

    /// What the next figures show. Histograms, and those against time, can be zoomed.
    void setSeries(const std::vector<Series>& series, const FigureRequest& request);
    /// The figure must outlive the next call. Null while none is drawn.
    void setDrawn(const Figure* figure, std::vector<QCPAxisRect*> areas);
    /// Dragging then selects, where it would otherwise pan.
    void allowSelecting() { selects_ = true; }

    /// These are in ns or frames. Empty is the whole run.
    std::optional<Span> zoom() const {
        return shown_ == whole_ ? std::nullopt : std::optional(shown_);
    }
    void zoomTo(Span span);
    const std::optional<Span>& selection() const { return selection_; }
    void select(std::optional<Span> span);
    /// Zooms until single frames show, and marks that one.
    void jumpTo(const Sample& sample);

    /// Of what is under the mouse, or else of the marked sample.
    QString readout() const;

signals:
    void zoomed();
    void selected();
    /// The one that the readout was of.
    void clicked(const takt::Sample& sample);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag { none, pan, select };

    bool navigable() const { return whole_.width() > 0 && figure_ != nullptr; }
    double positionAt(double pixel) const;
    void scale(double factor, double centre);
    void shift(double by);
    std::optional<PlotReadout> reading() const;

    std::vector<Series> series_;
    const Figure* figure_ = nullptr;
    std::vector<QCPAxisRect*> areas_;
    Along along_ = Along::time;
    /// The axis is a histogram's, in ns.
    bool ofValues_ = false;
    Span whole_;
    Span shown_;
    double perCycle_ = 1;
    bool selects_ = false;
    std::optional<Span> selection_;
    std::optional<Sample> marked_;
    std::optional<QPointF> mouse_;
    Drag drag_ = Drag::none;
    double grabbed_ = 0;
};

} // namespace takt::gui

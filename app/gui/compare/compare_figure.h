#pragma once

#include "app/figures/figure.h"
#include "app/gui/shared/latest_job.h"
#include "core/tables/grid.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace takt::gui {

class FigureView;

/// Some runs in one figure, under the choice of its kind, layout and scale.
class CompareFigure : public QWidget {
    Q_OBJECT

public:
    CompareFigure();

    /// With `axes`, distributions get a panel for each column of that grid. The samples are read
    /// only once this is shown.
    void setRuns(std::vector<Picked> runs, std::optional<GridAxes> axes);
    /// Drops against margin and delta, or else the first kind of figure that shows samples.
    void showDrops(bool drops);
    bool showsDrops() const;
    void offerExport();

signals:
    void kindChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    FigureRequest request() const;
    void refresh();
    void load();

    std::vector<Picked> runs_;
    std::optional<GridAxes> axes_;
    std::vector<Series> series_;
    bool stale_ = false;
    QComboBox* kind_;
    QComboBox* layout_;
    QComboBox* scale_;
    QPushButton* export_;
    FigureView* figure_;
    LatestJob loading_;
};

} // namespace takt::gui

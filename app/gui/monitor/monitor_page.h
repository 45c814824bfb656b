#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/history_views.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace takt::gui {

class FactView;
class FigureView;
class TableView;

/// What `takt monitor` has measured into the workspace. It follows along while it is on screen.
class MonitorPage : public QWidget {
    Q_OBJECT

public:
    MonitorPage();

    void refresh();
    void offerExport();

signals:
    void runWanted(takt::RunId run);
    /// There may be new runs.
    void refreshed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeHeading();
    void take(std::vector<History> histories);
    void showChosen();
    const History* chosen() const;

    std::vector<History> histories_;
    QComboBox* names_;
    QComboBox* spans_;
    QPushButton* worst_;
    QPushButton* export_;
    FactView* headline_;
    FigureView* maxima_;
    FigureView* histogram_;
    TableView* changes_;
    LatestJob reading_;
    LatestJob drawing_;
};

} // namespace takt::gui

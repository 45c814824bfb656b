#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace takt::gui {

class Banner;
class FactView;
class FigureView;
class RunDetails;

/// One measurement of one run: its headline figures, a time plot, and a histogram or
/// percentiles.
class RunPage : public QWidget {
    Q_OBJECT

public:
    explicit RunPage(Workbench workbench);

    void showRun(const Picked& picked);
    void offerExport();

signals:
    void measurementChosen(takt::RunId run, std::size_t measurement);
    void campaignWanted();

private:
    void chooseMeasurement(int index);
    void showDistribution();
    QLayout* makeHeading();
    void showMeasurement();
    void showUnmeasured();
    void showTimePlot();
    void showInsteadOfPlots(const QString& message);

    Workbench workbench_;
    Series series_;
    QLabel* title_;
    QComboBox* measurements_;
    QComboBox* along_;
    QComboBox* distribution_;
    QPushButton* campaign_;
    QPushButton* export_;
    Banner* caveat_;
    Banner* warnings_;
    FactView* headline_;
    RunDetails* details_;
    FigureView* timePlot_;
    FigureView* histogram_;
    LatestJob loading_;
};

} // namespace takt::gui

#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/model/run.h"
#include "core/workbench/output/stream_export.h"

#include <QSplitter>

class QComboBox;
class QLabel;
class QPushButton;

namespace takt::gui {

class Banner;
class FactView;
class RunCard;
class RunDetails;
class RunPlots;
class VerdictBar;

/// One measurement of one run: its headline statistics, plots and tables, beside its card.
class RunPage : public QSplitter {
    Q_OBJECT

public:
    RunPage();

    void showRun(const Picked& picked);
    void showNoRun();
    /// Saves tags and notes that are still being typed.
    void finishTyping();
    void offerExport();
    void offerAdjusting();
    void offerLimits();
    void exportSamples(Streams streams = Streams::picked);

signals:
    void measurementChosen(takt::RunId run, std::size_t measurement);
    void campaignWanted();

private:
    QLayout* makeHeading();
    QWidget* makeSpanBar();
    void connectParts();
    void showLabels();
    void showMeasurement();
    /// Null if the run has no measurement.
    void showPart(const Measurement* part, const QString& span);
    void listStreams();
    void exportSpike(const QString& format);

    Picked picked_;
    QLabel* title_;
    QComboBox* measurements_;
    QPushButton* adjust_;
    QPushButton* limits_;
    QPushButton* campaign_;
    QPushButton* export_;
    Banner* caveat_;
    Banner* warnings_;
    FactView* headline_;
    QLabel* span_;
    QList<QPushButton*> spanButtons_;
    RunPlots* plots_;
    RunDetails* details_;
    RunCard* card_;
    VerdictBar* verdict_;
    LatestJob listing_;
};

} // namespace takt::gui

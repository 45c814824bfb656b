#pragma once

#include "core/model/run.h"

#include <QTabWidget>

class QLabel;

namespace takt::gui {

class FactView;
class TableView;

/// Under the plots: a measurement's other figures, the fate of its frames or the parts and
/// responders of its round trip, and the run's set-up.
class RunDetails : public QTabWidget {
    Q_OBJECT

public:
    RunDetails();

    /// The run need have no measurement.
    void showRun(const Picked& picked);

    /// That of the tab in front, so that the plots have the rest.
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {300, 80}; }

signals:
    /// A part or a responder was activated.
    void measurementWanted(int index);

private:
    void showRoundTrips(const Run& run);
    void showFrames(const Picked& picked);
    void showSetup(const Run& run);

    FactView* figures_;
    TableView* fates_;
    TableView* stages_;
    QLabel* notes_;
    TableView* parts_;
    TableView* responders_;
    TableView* setup_;
};

} // namespace takt::gui

#pragma once

#include "app/figures/request.h"
#include "app/gui/shared/latest_job.h"
#include "core/workbench/series.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QScrollBar;

namespace takt::gui {

class Banner;
class FigureView;
class NetworkTables;
struct NetworkPlace;

/// A capture as a whole. It reads a run only while it is visible.
class NetworkPage : public QWidget {
    Q_OBJECT

public:
    NetworkPage();

    /// Empty if no run is chosen.
    void showRun(const std::optional<Picked>& picked);
    void offerExport();

signals:
    void measurementChosen(takt::RunId run, std::size_t index);

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* makeHeading();
    QWidget* makeFigureArea();
    void catchUp();
    void showNothing(const QString& why);
    /// Reads what `series_` lacks of the chosen run.
    void load();
    void chooseView();
    void toggle(std::size_t measurement);
    void offerSchedule();
    void describe();
    FigureRequest request() const;
    void redraw();
    void goTo(const NetworkPlace& place);
    void explain();

    QLabel* title_;
    QComboBox* view_;
    QLineEdit* filter_;
    QComboBox* rate_;
    QPushButton* schedule_;
    QPushButton* export_;
    Banner* warnings_;
    QLabel* overview_;
    FigureView* figure_;
    QScrollBar* lanes_;
    QLabel* explanation_;
    NetworkTables* tables_;

    std::optional<Picked> wanted_;
    /// Those of `series_`, or those that are being read.
    std::optional<Picked> loaded_;
    /// The first has the wire and the gates.
    std::vector<Series> series_;
    /// The measurements that share the plot with the chosen one.
    std::vector<std::size_t> sharing_;
    /// The timeline and the places in the cycle show it.
    std::optional<Span> span_;
    QString surroundings_;
    LatestJob loading_;
    LatestJob looking_;
};

} // namespace takt::gui

#pragma once

#include "core/lab/run/listener.h"

#include <QWidget>

class QLabel;

namespace takt::gui {

class FactView;
class FigureView;
class TableView;

/// A run in the making: each stream's counters, and the statistics and plots of the latest frames.
class LiveView : public QWidget {
    Q_OBJECT

public:
    LiveView();

    void showLive(const lab::Live& live);
    void showMessage(const QString& message);

private:
    void showCounters(const std::vector<lab::LiveStream>& streams);

    TableView* counters_;
    QLabel* caption_;
    QLabel* late_;
    FactView* headline_;
    FigureView* timePlot_;
    FigureView* histogram_;
};

} // namespace takt::gui

#pragma once

#include "app/gui/shared/latest_job.h"
#include "app/gui/shared/window_context.h"

#include <QTimer>
#include <QWidget>

#include <deque>

class QLabel;
class QProgressBar;

namespace takt::gui {

/// Does tasks one after another, and shows progress and Cancel for any that takes a while.
/// One that fails does not hold up the others.
class TaskBar : public QWidget {
    Q_OBJECT

public:
    TaskBar();

    void add(const QString& description, Task task);
    bool isIdle() const { return !job_.busy() && waiting_.empty(); }
    /// Returns once all are done.
    void finish();

signals:
    void failed(const QString& message);
    void cancelled();

private:
    void startNext();

    QLabel* description_;
    QProgressBar* bar_;
    QTimer patience_;
    std::deque<std::pair<QString, Task>> waiting_;
    LatestJob job_;
};

} // namespace takt::gui

#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/model/run.h"

#include <QWidget>

class QListWidget;

namespace takt::gui {

/// The workspace's saved figures, to open again or to forget.
class SavedFigures : public QWidget {
    Q_OBJECT

public:
    SavedFigures();

    void refresh();

private:
    void open();
    void forget();

    std::vector<SavedFigure> figures_;
    QListWidget* list_;
    LatestJob listing_;
};

} // namespace takt::gui

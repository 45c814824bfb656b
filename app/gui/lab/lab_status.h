#pragma once

#include <QWidget>

namespace takt::gui {

class LabJob;

/// For the status bar, so that the lab's step, progress and Stop show on every page.
class LabStatus : public QWidget {
    Q_OBJECT

public:
    explicit LabStatus(LabJob& job);
};

} // namespace takt::gui

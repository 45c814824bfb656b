#pragma once

#include <QWidget>

namespace takt::gui {

/// What an empty workspace shows: what to do next.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage();

signals:
    void openWanted();
    void exampleWanted();
    void labWanted();
    void programWanted();
    void campaignWanted();
};

} // namespace takt::gui

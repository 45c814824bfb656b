#include "app/cli/off_screen.h"

#include <QApplication>
#include <QLoggingCategory>

#include <array>

namespace takt::cli {

void offScreen(const std::function<void()>& work) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    // Qt warns of a desktop session's missing parts, none of which a file needs.
    QLoggingCategory::setFilterRules("*.warning=false");
    std::string name = "takt";
    std::array<char*, 2> argv{name.data(), nullptr};
    int argc = 1;
    const QApplication application(argc, argv.data());
    work();
}

} // namespace takt::cli

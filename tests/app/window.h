#pragma once

#include "app/gui/main_window.h"
#include "app/gui/shared/figure_view.h"
#include "tests/support/files.h"

#include <QModelIndex>

#include <functional>

class QAbstractButton;

namespace takt::test {

/// The real window, off screen, on a workspace of its own. Parts are found by what a user sees or
/// a screen reader says.
class Window {
public:
    Window();

    /// Throws if the condition is still false after a minute of events.
    static void waitUntil(const std::function<bool()>& condition);

    /// The visible widget of that accessible name, once there is one.
    template <typename Widget>
    Widget& part(const QString& name) {
        return dynamic_cast<Widget&>(visible([&](const QWidget& each) {
            return each.accessibleName() == name && isA<Widget>(&each);
        }));
    }
    QAbstractButton& button(const QString& text);
    void click(const QString& buttonText);
    /// A menu's entry, once it is enabled.
    void trigger(const QString& actionText);
    void showTab(const QString& title);
    void choose(const QString& comboBox, const QString& entry);
    void drop(const std::vector<std::string>& files);
    /// Types the name into the file dialog that is open.
    void chooseFile(const std::string& path);
    const Figure& figure(const QString& name);
    /// Over whatever the field held.
    void type(const QString& name, const QString& words);
    std::string label(const QString& name);
    void awaitLabel(const QString& name, const std::string& words);
    std::string banner(const QString& name);
    std::string cell(const QString& table, int row, int column);
    void clickCell(const QString& table, int row);
    /// The runs in the list, from the top.
    QModelIndexList listed();
    void clickRun(int place, Qt::KeyboardModifiers modifiers = {});
    void awaitStatus(const QString& start) const;
    /// From the figure dialog that is open.
    void exportTo(const std::string& path);
    /// As after a restart.
    void reopen();

    TempDir folder;
    Workbench workbench{folder / "runs.taktlab"};
    std::unique_ptr<gui::MainWindow> window;

private:
    template <typename Widget>
    static bool isA(const QObject* object) {
        return dynamic_cast<const Widget*>(object) != nullptr;
    }

    QWidget& visible(const std::function<bool(const QWidget&)>& wanted);
};

} // namespace takt::test

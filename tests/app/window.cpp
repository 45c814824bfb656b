#include "tests/app/window.h"

#include "app/gui/preferences.h"
#include "app/gui/shared/banner.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QTreeView>

namespace takt::test {

Window::Window() {
    if (QApplication::instance() == nullptr) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        static std::string name = "test";
        static std::array<char*, 2> argv{name.data(), nullptr};
        static int argc = 1;
        new QApplication(argc, argv.data());
    }
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                       QString::fromStdString(folder / "settings"));
    QApplication::setOrganizationName("taktlab");
    gui::applyAppearance();
    reopen();
}

void Window::reopen() {
    if (window) {
        window->close();
    }
    window = std::make_unique<gui::MainWindow>(workbench);
    window->show();
}

void Window::type(const QString& name, const QString& words) {
    auto& line = part<QLineEdit>(name);
    line.setFocus();
    line.selectAll();
    QTest::keyClick(&line, Qt::Key_Delete);
    QTest::keyClicks(&line, words);
}

std::string Window::label(const QString& name) {
    return part<QLabel>(name).text().toStdString();
}

void Window::awaitLabel(const QString& name, const std::string& words) {
    waitUntil([&] { return label(name).find(words) != std::string::npos; });
}

std::string Window::banner(const QString& name) {
    return part<gui::Banner>(name).messages().join('\n').toStdString();
}

std::string Window::cell(const QString& table, int row, int column) {
    return part<QTableView>(table).model()->index(row, column).data().toString().toStdString();
}

void Window::clickCell(const QString& table, int row) {
    auto& view = part<QTableView>(table);
    waitUntil([&] { return view.model()->rowCount() > row; });
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      view.visualRect(view.model()->index(row, 0)).center());
}

QModelIndexList Window::listed() {
    const QAbstractItemModel& model = *part<QTreeView>("Runs").model();
    QModelIndexList runs;
    for (int group = 0; group < model.rowCount(); ++group) {
        for (int row = 0; row < model.rowCount(model.index(group, 0)); ++row) {
            runs << model.index(row, 0, model.index(group, 0));
        }
    }
    return runs;
}

void Window::clickRun(int place, Qt::KeyboardModifiers modifiers) {
    waitUntil([&] { return listed().size() > place; });
    auto& list = part<QTreeView>("Runs");
    list.scrollTo(listed()[place]);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, modifiers,
                      list.visualRect(listed()[place]).center());
}

void Window::awaitStatus(const QString& start) const {
    waitUntil([&] { return window->statusBar()->currentMessage().startsWith(start); });
    window->statusBar()->clearMessage();
}

void Window::exportTo(const std::string& path) {
    click("Export…");
    chooseFile(path);
    awaitStatus("Wrote");
}

void Window::waitUntil(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, 60'000)) {
        throw std::runtime_error("the window never got there");
    }
}

QWidget& Window::visible(const std::function<bool(const QWidget&)>& wanted) {
    QWidget* found = nullptr;
    waitUntil([&] {
        for (QWidget* each : window->findChildren<QWidget*>()) {
            found = each->isVisible() && wanted(*each) ? each : found;
        }
        return found != nullptr;
    });
    return *found;
}

QAbstractButton& Window::button(const QString& text) {
    return dynamic_cast<QAbstractButton&>(visible([&](const QWidget& each) {
        const auto* button = qobject_cast<const QAbstractButton*>(&each);
        return button != nullptr && button->text().remove('&') == text;
    }));
}

void Window::click(const QString& buttonText) {
    QAbstractButton& found = button(buttonText);
    waitUntil([&] { return found.isEnabled(); });
    QTest::mouseClick(&found, Qt::LeftButton);
}

void Window::trigger(const QString& actionText) {
    for (QAction* action : window->findChildren<QAction*>()) {
        if (action->text().remove('&') == actionText && action->menu() == nullptr) {
            waitUntil([&] { return action->isEnabled(); });
            action->trigger();
            return;
        }
    }
    throw std::runtime_error("no menu has " + actionText.toStdString());
}

void Window::showTab(const QString& title) {
    const auto placeIn = [&](const QTabBar& bar) {
        int tab = bar.count() - 1;
        while (tab >= 0 && (bar.tabText(tab) != title || !bar.isTabVisible(tab))) {
            --tab;
        }
        return tab;
    };
    auto& bar = dynamic_cast<QTabBar&>(visible([&](const QWidget& each) {
        const auto* own = dynamic_cast<const QTabBar*>(&each);
        return own != nullptr && placeIn(*own) >= 0;
    }));
    QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(placeIn(bar)).center());
}

void Window::choose(const QString& comboBox, const QString& entry) {
    auto& box = part<QComboBox>(comboBox);
    if (box.findText(entry) < 0) {
        throw std::runtime_error("there is no entry " + entry.toStdString());
    }
    box.setCurrentIndex(box.findText(entry));
    emit box.activated(box.currentIndex());
}

void Window::drop(const std::vector<std::string>& files) {
    QList<QUrl> urls;
    for (const std::string& file : files) {
        urls << QUrl::fromLocalFile(QString::fromStdString(file));
    }
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({9, 99}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({9, 99}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QApplication::sendEvent(window.get(), &release);
}

void Window::chooseFile(const std::string& path) {
    auto& name = dynamic_cast<QLineEdit&>(
        visible([](const QWidget& each) { return each.objectName() == "fileNameEdit"; }));
    name.setText(QString::fromStdString(path));
    QTest::keyClick(&name, Qt::Key_Return);
}

const Figure& Window::figure(const QString& name) {
    const auto& view = part<gui::FigureView>(name);
    waitUntil([&] { return view.figure() != nullptr; });
    return *view.figure();
}

} // namespace takt::test

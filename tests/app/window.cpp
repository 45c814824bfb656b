#include "tests/app/window.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QTabBar>
#include <QTest>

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
    window = std::make_unique<gui::MainWindow>(workbench);
    window->show();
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
    for (QTabBar* bar : window->findChildren<QTabBar*>()) {
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->isVisible() && bar->tabText(tab) == title) {
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
            }
        }
    }
}

void Window::choose(const QString& comboBox, const QString& entry) {
    auto& box = part<QComboBox>(comboBox);
    box.setCurrentText(entry);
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

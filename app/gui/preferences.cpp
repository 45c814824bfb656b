#include "app/gui/preferences.h"

#include "app/gui/shared/labels.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileInfo>
#include <QMainWindow>
#include <QMenu>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QSplitter>
#include <QStyleOption>
#include <QToolTip>
#include <QUrl>

namespace takt::gui {
namespace {

constexpr qsizetype mostRecentFiles = 12;

QPalette ownPalette(bool dark) {
    const QColor window(dark ? 0x2B2E33 : 0xF1F2F4);
    const QColor ink(dark ? 0xE3E5E8 : 0x22262B);
    QPalette palette(QColor(dark ? 0x3A3E45 : 0xF1F2F4), window);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, ink);
        palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x7B8088 : 0xA0A4AA));
    }
    palette.setColor(QPalette::Base, QColor(dark ? 0x1D1F23 : 0xFFFFFF));
    palette.setColor(QPalette::AlternateBase, QColor(dark ? 0x24272C : 0xF6F7F9));
    palette.setColor(QPalette::PlaceholderText, QColor(0x888D94));
    palette.setColor(QPalette::ToolTipBase, window);
    palette.setColor(QPalette::Highlight, QColor(0x2A7AB8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(dark ? 0x6DB8F0 : 0x0062A3));
    return palette;
}

/// Fusion outlines a box in a darker shade of the window, which a dark window hides.
class OutlinedBoxes final : public QProxyStyle {
public:
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox && themeOf(option->palette).isDark()) {
            painter->save();
            painter->setPen(option->palette.placeholderText().color());
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

QList<QSplitter*> namedSplitters(const QMainWindow& window) {
    QList<QSplitter*> all = window.findChildren<QSplitter*>();
    all.removeIf([](const QSplitter* each) {
        return each->objectName().isEmpty() || each->objectName() == "splitter";
    });
    return all;
}

} // namespace

void applyAppearance() {
    static const QPalette desktops = QApplication::palette();
    if (qobject_cast<QProxyStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new OutlinedBoxes);
    }
    const QString chosen = QSettings().value("appearance").toString();
    QPalette palette =
        chosen == "light" || chosen == "dark" ? ownPalette(chosen == "dark") : desktops;
    palette.setColor(quietRole, quietColour(palette));
    palette.setColor(alarmRole, alarmColour(palette));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void fillAppearanceMenu(QMenu& menu) {
    auto* group = new QActionGroup(&menu);
    for (const auto& choice :
         {std::pair("As the d&esktop", ""), {"&Light", "light"}, {"&Dark", "dark"}}) {
        QAction* action = menu.addAction(QObject::tr(choice.first), [key = choice.second] {
            QSettings().setValue("appearance", key);
            applyAppearance();
        });
        action->setCheckable(true);
        action->setChecked(QSettings().value("appearance").toString() == choice.second);
        group->addAction(action);
    }
}

void saveLayout(const QMainWindow& window) {
    QSettings settings;
    settings.setValue("layout/geometry", window.saveGeometry());
    for (const QSplitter* splitter : namedSplitters(window)) {
        // One that was never on screen, or lacks a part, has no sizes worth keeping.
        if (splitter->testAttribute(Qt::WA_Resized) && !splitter->widget(1)->isHidden()) {
            settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
        }
    }
}

void restoreLayout(QMainWindow& window) {
    const QSettings settings;
    window.restoreGeometry(settings.value("layout/geometry").toByteArray());
    for (QSplitter* splitter : namedSplitters(window)) {
        splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
    }
}

QString workspaceKey(const QString& group, const std::string& workspace) {
    return group + '/' + QString::fromLatin1(QUrl::toPercentEncoding(text(workspace)));
}

QStringList recentFiles() {
    return QSettings().value("recentFiles").toStringList();
}

void noteRecentFile(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList files = recentFiles();
    files.removeAll(absolute);
    files.prepend(absolute);
    QSettings().setValue("recentFiles", files.mid(0, mostRecentFiles));
}

} // namespace takt::gui

#include "app/gui/shared/icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include <array>

namespace takt::gui {
namespace {

class LineIcon final : public QIconEngine {
public:
    /// An SVG path, within 16 by 16.
    explicit LineIcon(const char* path) : path_(path) {}

    QIconEngine* clone() const override { return new LineIcon(path_); }

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State) override {
        const QColor ink = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::WindowText);
        QSvgRenderer(
            QString(
                R"(<svg viewBox="0 0 16 16"><path d="%1" fill="none" stroke="%2" stroke-width="1.3" )"
                R"(stroke-linecap="round" stroke-linejoin="round"/></svg>)")
                .arg(path_, ink.name())
                .toUtf8())
            .render(painter, place);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    const char* path_;
};

} // namespace

QIcon iconOf(Icon icon) {
    // In the order of Icon.
    constexpr std::array paths{"M1.5 13.5v-10h4.5l1.5 2h6v2M1.5 13.5l2-6h11.5l-2 6z",
                               "M2 3v10M14 3v10M4.5 8h7M9.5 6l2 2-2 2",
                               "M1 10h3l1.5-7 2.5 10.5 1.5-3.5h5.5",
                               "M2.5 8.5l3.5 4 7.5-9",
                               "M4 2.5l9 5.5-9 5.5z",
                               "M3.5 3.5h9v9h-9z",
                               "M2.5 13.5v-6h4v6zM9.5 13.5v-11h4v11z",
                               "M8 10.5v-8.5M5 5l3-3 3 3M2.5 9.5v4h11v-4",
                               "M3.5 1.5h6l3 3v10h-9zM6 8h4M6 11h4",
                               "M8 4c-2-1.5-4.5-1.5-6.5-1v10c2-.5 4.5-.5 6.5 1 2-1.5 4.5-1.5 "
                               "6.5-1v-10c-2-.5-4.5-.5-6.5 1v10"};
    return QIcon(new LineIcon(paths.at(static_cast<std::size_t>(icon))));
}

} // namespace takt::gui

#include "app/figures/drawing/draw_parts.h"

#include <qcustomplot.h>

namespace takt {
namespace {

constexpr int gapToRowName = 9;

/// Laying out hundreds of names would take most of a redraw, so a plot keeps them.
class LaidOutNames final : public QObject {
public:
    static LaidOutNames& of(QCustomPlot& plot) {
        auto* found = dynamic_cast<LaidOutNames*>(
            plot.findChild<QObject*>("names", Qt::FindDirectChildrenOnly));
        return found != nullptr ? *found : *new LaidOutNames(plot);
    }

    QStaticText laidOut(const std::string& name, const QFont& font) {
        constexpr std::size_t mostKept = 1024;
        if (texts_.size() > mostKept) {
            texts_.clear();
        }
        const auto [place, isNew] = texts_.try_emplace(name, QString::fromStdString(name));
        if (isNew) {
            place->second.setTextFormat(Qt::PlainText);
            place->second.prepare({}, font);
        }
        return place->second;
    }

private:
    explicit LaidOutNames(QCustomPlot& plot) : QObject(&plot) { setObjectName("names"); }

    std::unordered_map<std::string, QStaticText> texts_;
};

class NamedRows final : public QCPLayerable {
public:
    NamedRows(QCPAxis& axis, const std::vector<Tick>& rows, const Theme& theme)
        : QCPLayerable(axis.parentPlot(), "grid", &axis), axis_(axis), theme_(theme) {
        setParent(&axis);
        LaidOutNames& names = LaidOutNames::of(*axis.parentPlot());
        double widest = 0;
        for (const Tick& each : rows) {
            widest = std::max(
                widest, rows_.emplace_back(each.at, names.laidOut(each.label, theme_.font(11)))
                            .second.size()
                            .width());
        }
        axis.setTickLabels(false);
        axis.grid()->setVisible(false);
        axis.setPadding(qCeil(widest) + gapToRowName);
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
        painter->setAntialiasing(false);
    }

    void draw(QCPPainter* painter) override {
        const QRect area = axis_.axisRect()->rect();
        painter->setFont(theme_.font(11));
        painter->setPen(theme_.shade(0.8F));
        for (const auto& [at, name] : rows_) {
            const int y = qRound(axis_.coordToPixel(at));
            painter->fillRect(area.left(), y, area.width(), 1, theme_.shade(0.09F));
            painter->drawStaticText(QPointF(area.left() - gapToRowName - name.size().width(),
                                            y - name.size().height() / 2),
                                    name);
        }
    }

private:
    QCPAxis& axis_;
    Theme theme_;
    std::vector<std::pair<double, QStaticText>> rows_;
};

} // namespace

void nameRows(QCPAxis& axis, const std::vector<Tick>& rows, const Theme& theme) {
    new NamedRows(axis, rows, theme);
}

} // namespace takt

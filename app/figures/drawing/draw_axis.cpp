#include "app/figures/drawing/draw_parts.h"
#include "core/model/text.h"

#include <qcustomplot.h>

namespace takt {
namespace {

/// Labels ticks in full, however deep the zoom: "10,799.99995", never "1.08e+04".
class PlainTicker final : public QCPAxisTicker {
public:
    PlainTicker() { setTickStepStrategy(tssReadability); }

protected:
    double getTickStep(const QCPRange& range) override {
        double magnitude = 1;
        const double mantissa = getMantissa(range.size() / mTickCount, &magnitude);
        return magnitude * pickClosest(mantissa, {1, 2, 5, 10});
    }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return QString::fromStdString(formatNumber(tick, 9)).replace('-', QChar(0x2212));
    }
};

/// Outwards from zero, a label that would run into another is left out, and its tick kept.
QSharedPointer<QCPAxisTicker> givenTicks(const FigureAxis& axis, const Theme& theme, int length,
                                         bool horizontal) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const QFontMetrics metrics(theme.font(11));
    const double scale = length / axis.range.width();
    std::vector<Tick> ticks = axis.ticks;
    std::erase_if(ticks, [&](const Tick& tick) {
        return tick.at < axis.range.from || tick.at > axis.range.to;
    });
    std::ranges::stable_sort(ticks, {}, [](const Tick& tick) { return std::abs(tick.at); });
    std::vector<Span> taken;
    for (const Tick& tick : ticks) {
        QString label = QString::fromStdString(tick.label);
        label.replace(0, label.startsWith('-') ? 1 : 0, label.startsWith('-') ? "\u2212" : "");
        const double half =
            (horizontal ? metrics.horizontalAdvance(label) + 6 : metrics.height()) / 2.0;
        const Span own{tick.at * scale - half, tick.at * scale + half};
        const bool fits = axis.quantity == FigureAxis::Quantity::none ||
                          std::ranges::none_of(taken, [&](Span other) {
                              return own.from < other.to && other.from < own.to;
                          });
        if (fits) {
            taken.push_back(own);
        }
        ticker->addTick(tick.at, fits ? label : QString());
    }
    return ticker;
}

/// On two lines, if one would be longer than the axis.
QString fitted(const std::string& label, const Theme& theme, int length) {
    QString text = QString::fromStdString(label);
    if (QFontMetrics(theme.font(12)).horizontalAdvance(text) > length) {
        const qsizetype unit = text.lastIndexOf(" (");
        const qsizetype space = unit > 0 ? unit : text.indexOf(' ', text.size() / 3);
        text.replace(std::max<qsizetype>(space, 0), space > 0 ? 1 : 0, space > 0 ? "\n" : "");
    }
    QStringList lines = text.split('\n');
    for (QString& line : lines) {
        // The unit stays whole.
        if (!line.startsWith('(')) {
            line =
                QFontMetrics(theme.font(12)).elidedText(line, Qt::ElideRight, std::max(length, 70));
        }
    }
    return lines.join('\n');
}

} // namespace

void setUpAxis(QCPAxis& axis, const FigureAxis& description, const Theme& theme, int length) {
    const bool horizontal = axis.orientation() == Qt::Horizontal;
    axis.setLayer("axes");
    axis.grid()->setLayer("grid");
    axis.setLabel(fitted(description.label, theme, horizontal ? length + 60 : length));
    axis.setTickLabels(!description.bare);
    axis.setLabelFont(theme.font(12));
    axis.setTickLabelFont(theme.font(11));
    axis.setLabelColor(theme.ink);
    axis.setTickLabelColor(theme.shade(0.8F));
    const QPen pen(theme.shade(0.55F), 1);
    axis.setBasePen(pen);
    axis.setTickPen(pen);
    axis.setSubTickPen(pen);
    // Outwards, or a tick could pass for a single sample.
    axis.setTickLength(0, 4);
    axis.setSubTickLength(0, 2);
    axis.setSubTicks(description.logarithmic);
    axis.grid()->setPen(QPen(theme.shade(0.09F), 1));
    axis.grid()->setZeroLinePen(
        QPen(theme.shade(description.quantity == FigureAxis::Quantity::none ? 0.09F : 0.25F), 1));
    if (description.logarithmic) {
        axis.setScaleType(QCPAxis::stLogarithmic);
        axis.setTicker(QSharedPointer<QCPAxisTickerLog>::create());
        axis.ticker()->setTickCount(std::clamp(length / 18, 3, 10));
        axis.setNumberFormat("g");
        axis.setNumberPrecision(12);
        if (description.zeroAt) {
            const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
            ticker->addTick(*description.zeroAt, "0");
            for (std::int64_t count = 1; static_cast<double>(count) < description.range.to;
                 count *= 10) {
                ticker->addTick(static_cast<double>(count),
                                QString::fromStdString(formatCount(count)));
            }
            axis.setTicker(ticker);
        }
    } else {
        axis.setTicker(QSharedPointer<PlainTicker>::create());
        axis.ticker()->setTickCount(
            std::clamp(length / (horizontal ? 110 : 45), 3, horizontal ? 8 : 5));
    }
    if (!description.ticks.empty()) {
        axis.setTicker(givenTicks(description, theme, length, horizontal));
        axis.setSubTicks(false);
    }
    axis.setRange(description.range.from, description.range.to);
}

} // namespace takt

#include "app/figures/drawing/draw.h"

#include "app/figures/drawing/deadline_marks.h"
#include "app/figures/drawing/draw_parts.h"

#include <qcustomplot.h>

namespace takt {
namespace {

// More would leave no room for the plot, and their colours could not be told apart.
constexpr std::size_t mostInLegend = 16;

/// A campaign's runs all begin alike, and differ in the middle, which eliding would cut out.
void dropSharedStart(std::vector<Curve>& curves) {
    for (;;) {
        const std::size_t comma = curves.front().label.find(", ");
        const std::string start = curves.front().label.substr(0, comma) + ", ";
        if (curves.size() < 2 || comma == std::string::npos ||
            !std::ranges::all_of(
                curves, [&](const Curve& each) { return each.label.starts_with(start); })) {
            return;
        }
        for (Curve& curve : curves) {
            curve.label.erase(0, start.size());
        }
    }
}

int widestLabel(const std::vector<Curve>& curves) {
    int widest = 0;
    for (const Curve& curve : curves) {
        widest = std::max(
            widest,
            QFontMetrics(fontOf(12)).horizontalAdvance(QString::fromStdString(curve.label)));
    }
    return widest;
}

class Drawing {
public:
    Drawing(QCustomPlot& plot, const Figure& figure, const Theme& theme, QSize size)
        : plot_(plot), figure_(figure), theme_(theme), curves_(figure, theme),
          textWidth_(size.width() - 24),
          panelSize_(textWidth_ / figure.across, size.height() / figure.panelRows()) {
        plot_.clearPlottables();
        plot_.clearItems();
        plot_.plotLayout()->clear();
        qDeleteAll(plot_.findChildren<QCPMarginGroup*>());
        plot_.plotLayout()->setRowSpacing(0);
        plot_.plotLayout()->setMargins({2, 4, 4, 4});
        // Nothing is drawn there, and a buffer of its own is cleared and copied at each redraw.
        plot_.layer("overlay")->setMode(QCPLayer::lmLogical);
        plot_.setAutoAddPlottableToLegend(false);
        plot_.setBackground(theme.paper);
        plot_.setLocale(QLocale(QLocale::English));
    }

    Drawn draw() {
        addWrapped(figure_.title, fontOf(13, QFont::DemiBold), theme_.ink);
        if (figure_.legend.empty()) {
            auto* leftEdges = new QCPMarginGroup(&plot_);
            for (const Panel& panel : figure_.panels) {
                addPanel(panel, *leftEdges);
            }
        } else {
            addGrid();
        }
        for (const auto* notes : {&figure_.markNotes, &figure_.notes}) {
            for (const std::string& note : *notes) {
                addWrapped(note, fontOf(10), theme_.shade(0.75F));
            }
        }
        return drawn_;
    }

private:
    QCPAxisRect& makeArea() {
        auto* area = drawn_.areas.emplace_back(new QCPAxisRect(&plot_));
        area->setMinimumSize(20, 20);
        return *area;
    }

    void addPanel(const Panel& panel, QCPMarginGroup& leftEdges) {
        addWrapped(panel.title, titleFont(), theme_.ink);
        QCPAxisRect& area = makeArea();
        const bool keyed = panel.keyed && (panel.curves.size() > 1 ||
                                           (!panel.curves.empty() && panel.curves[0].heat));
        if (keyed) {
            addLegend(area, panel.curves, LegendPlace::above);
        }
        addRow(&area, panel.height.value_or(1));
        area.setMarginGroup(QCP::msLeft, &leftEdges);
        fill(area, panel);
        if (keyed) {
            addLegend(area, panel.curves, LegendPlace::below);
        }
    }

    /// Small multiples, with the legend that they share.
    void addGrid() {
        std::ranges::for_each(figure_.panels, [&](const Panel&) { makeArea(); });
        addLegend(*drawn_.areas[0], figure_.legend, LegendPlace::above);
        auto* grid = new QCPLayoutGrid;
        addRow(grid, 1);
        grid->setRowSpacing(0);
        grid->setColumnSpacing(0);
        std::vector<QCPMarginGroup*> edges;
        for (std::size_t place = 0; place < figure_.panels.size(); ++place) {
            const Panel& panel = figure_.panels[place];
            const int row = 2 * (static_cast<int>(place) / figure_.across);
            const int column = static_cast<int>(place) % figure_.across;
            QCPAxisRect& area = *drawn_.areas[place];
            QCPTextElement* title = makeText(
                elided(panel.title, titleFont(), panelSize_.width() - 20), titleFont(), theme_.ink);
            grid->addElement(row, column, title);
            grid->addElement(row + 1, column, &area);
            grid->setRowStretchFactor(row, 1e-6);
            drawn_.textHeight += column == 0 ? heightOf(*title) : 0;
            if (row == 0) {
                edges.push_back(new QCPMarginGroup(&plot_));
            }
            area.setMarginGroup(QCP::msLeft, edges.at(static_cast<std::size_t>(column)));
            fill(area, panel);
        }
        addLegend(*drawn_.areas[0], figure_.legend, LegendPlace::below);
    }

    void addWrapped(const std::string& words, const QFont& font, const QColor& colour) {
        QTextLayout layout(QString::fromStdString(words), font);
        QTextOption option;
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout.setTextOption(option);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid() && !words.empty();
             line = layout.createLine()) {
            line.setLineWidth(textWidth_);
            QCPTextElement* text =
                makeText(layout.text().mid(line.textStart(), line.textLength()), font, colour);
            addRow(text, 1e-6);
            drawn_.textHeight += heightOf(*text);
        }
        layout.endLayout();
    }

    static int heightOf(const QCPLayoutElement& element) {
        return element.minimumOuterSizeHint().height();
    }

    static QString elided(const std::string& text, const QFont& font, int width) {
        return QFontMetrics(font).elidedText(QString::fromStdString(text), Qt::ElideMiddle, width);
    }

    QFont titleFont() const {
        return fontOf(figure_.title.empty() && figure_.panels.size() == 1 ? 13 : 12,
                      QFont::DemiBold);
    }

    /// Returns the margin that it needs, with the ticks' labels.
    int addSideLabel(QCPAxisRect& area, const std::string& words) {
        if (words.empty()) {
            return 0;
        }
        auto* text = new QCPItemText(&plot_);
        text->setClipToAxisRect(false);
        text->position->setAxisRect(&area);
        text->position->setTypeX(QCPItemPosition::ptAbsolute);
        text->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        text->position->setCoords(8, 0.5);
        text->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        text->setTextAlignment(Qt::AlignLeft);
        text->setText(QString::fromStdString(words));
        text->setFont(fontOf(11));
        text->setColor(theme_.ink);
        return QFontMetrics(text->font()).size(0, text->text()).width() + 56;
    }

    void fill(QCPAxisRect& area, const Panel& panel) {
        // Deadlines are named above the plot, where they cannot cover a sample.
        const bool named = !panel.x.deadlines.empty() || !panel.y.deadlines.empty() ||
                           std::ranges::any_of(panel.callouts, [](const Tick& each) {
                               return !each.label.empty();
                           });
        area.setMinimumMargins({addSideLabel(area, panel.sideLabel),
                                named          ? 17
                                : panel.height ? 4
                                               : 8,
                                18, 0});
        setUpAxis(*area.axis(QCPAxis::atBottom), panel.x, theme_, panelSize_.width() - 70);
        setUpAxis(*area.axis(QCPAxis::atLeft), panel.y, theme_,
                  panel.height ? *panel.height - 15 : panelSize_.height() - 90);
        if (!panel.laneRows.empty()) {
            nameRows(*area.axis(QCPAxis::atLeft), panel.y.ticks, theme_);
        }
        markCallouts(area, panel.callouts, theme_, fontOf(11, QFont::DemiBold));
        if (panel.leftOut) {
            curves_.markLeftOut(area, *panel.leftOut);
        }
        for (const Curve& curve : panel.curves) {
            curves_.add(area, curve);
        }
        markDeadlines(area, panel.x, Qt::Horizontal, theme_, fontOf(11));
        markDeadlines(area, panel.y, Qt::Vertical, theme_, fontOf(11));
    }

    void addRow(QCPLayoutElement* element, double stretch) {
        QCPLayoutGrid& grid = *plot_.plotLayout();
        grid.addElement(rows_, 0, element);
        grid.setRowStretchFactor(rows_++, stretch);
    }

    QCPTextElement* makeText(const QString& text, const QFont& font, const QColor& colour) {
        auto* element = new QCPTextElement(&plot_, text, font);
        element->setTextColor(colour);
        element->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
        element->setMargins({6, font.weight() > QFont::Normal ? 4 : 1, 2, 0});
        return element;
    }

    /// Outside the plot, because inside it could cover the very sample that matters.
    void addLegend(QCPAxisRect& area, const std::vector<Curve>& all, LegendPlace here) {
        if (here != figure_.style.legend) {
            return;
        }
        std::vector<Curve> curves(
            all.begin(), all.begin() + std::min<std::ptrdiff_t>(std::ssize(all), mostInLegend));
        if (widestLabel(curves) > textWidth_ - 40) {
            dropSharedStart(curves);
        }
        auto* legend = new QCPLegend;
        // Beside an empty cell that takes the rest of the row, so that its entries stay together.
        auto* row = new QCPLayoutGrid;
        addRow(row, 1e-6);
        row->addElement(0, 0, legend);
        row->addElement(0, 1, new QCPLayoutElement(&plot_));
        row->setColumnStretchFactor(0, 1e-6);
        legend->setColumnSpacing(12);
        legend->setIconTextPadding(5);
        legend->setRowSpacing(0);
        legend->setFont(fontOf(12));
        legend->setTextColor(theme_.ink);
        legend->setBorderPen(Qt::NoPen);
        legend->setBrush(Qt::NoBrush);
        legend->setIconSize(22, 18);
        legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
        legend->setWrap(std::max(1, (textWidth_ + 10) / (widestLabel(curves) + 42)));
        // With curves of its own, which have no points, so that it may serve several panels.
        for (Curve& curve : curves) {
            curve.points = curve.extremes = {};
            QCPGraph* graph = curves_.add(area, curve);
            graph->setName(elided(curve.label, legend->font(), textWidth_ - 40));
            graph->addToLegend(legend);
        }
        drawn_.textHeight += legend->minimumOuterSizeHint().height();
        if (all.size() > curves.size()) {
            addWrapped("and " + std::to_string(all.size() - curves.size()) + " more, all drawn",
                       fontOf(11), theme_.shade(0.75F));
        }
    }

    QCustomPlot& plot_;
    const Figure& figure_;
    const Theme& theme_;
    CurvePainter curves_;
    int textWidth_;
    QSize panelSize_;
    int rows_ = 0;
    Drawn drawn_;
};

} // namespace

Drawn drawFigure(QCustomPlot& plot, const Figure& figure, const Theme& theme, QSize size) {
    return Drawing(plot, figure, theme, size).draw();
}

} // namespace takt

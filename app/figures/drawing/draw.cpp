#include "app/figures/drawing/draw.h"

#include "app/figures/drawing/draw_text.h"

#include <qcustomplot.h>

namespace takt {
namespace {

constexpr double noStretch = 1e-6;

/// Without a lone curve of samples, which the title names.
std::vector<Curve> keyOf(const Panel& panel) {
    std::vector<Curve> curves = panel.keyed ? panel.curves : std::vector<Curve>();
    if (std::ranges::count_if(curves, &Curve::isOfSamples) == 1 && curves[0].isOfSamples()) {
        curves.erase(curves.begin());
    } else if (curves.size() == 1 && !curves[0].heat) {
        curves.clear();
    }
    return curves;
}

class Drawing {
public:
    Drawing(QCustomPlot& plot, const Figure& figure, const Theme& theme, QSize size)
        : plot_(plot), figure_(figure), theme_(theme), curves_(figure, theme),
          textWidth_(size.width() - 24),
          panelSize_(textWidth_ / figure.across, size.height() / figure.panelRows()),
          isMultiple_(figure.panels.size() > 1 && !figure.wantedHeight()) {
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
        QCPLayoutGrid& page = *plot_.plotLayout();
        addLines(page, figure_.title, theme_.font(13, QFont::DemiBold), theme_.ink);
        for (std::size_t count = figure_.panels.size(); count > 0; --count) {
            drawn_.areas.emplace_back(new QCPAxisRect(&plot_))->setMinimumSize(20, 20);
        }
        addLegend(page, *drawn_.areas[0], figure_.legend, LegendPlace::above);
        QCPLayoutGrid* panels = makeGrid();
        addRow(page, panels, 1);
        if (shares(&Panel::y)) {
            panels->addElement(
                0, 0,
                makeUprightText(plot_, QString::fromStdString(figure_.panels[0].y.label), theme_));
            panels->setColumnStretchFactor(0, noStretch);
        }
        QCPLayoutGrid* inner = makeGrid();
        panels->addElement(0, shares(&Panel::y) ? 1 : 0, inner);
        figure_.legend.empty() ? addStack(*inner) : addGrid(*inner);
        if (shares(&Panel::x) && figure_.across > 1) {
            QCPTextElement* label =
                makeText(plot_, QString::fromStdString(figure_.panels[0].x.label), theme_.font(12),
                         theme_.ink);
            label->setTextFlags(Qt::AlignCenter);
            addText(page, label);
        }
        addLegend(page, *drawn_.areas[0], figure_.legend, LegendPlace::below);
        addLines(page, figure_.caption, theme_.font(12, QFont::DemiBold), theme_.ink);
        for (const auto* notes : {&figure_.markNotes, &figure_.notes}) {
            for (const std::string& note : *notes) {
                addLines(page, note, theme_.font(10), theme_.shade(0.75F));
            }
        }
        return drawn_;
    }

private:
    static QCPLayoutGrid* makeGrid() {
        auto* grid = new QCPLayoutGrid;
        grid->setRowSpacing(0);
        grid->setColumnSpacing(0);
        return grid;
    }

    static void addRow(QCPLayoutGrid& grid, QCPLayoutElement* element, double stretch) {
        const int row = grid.rowCount();
        grid.addElement(row, 0, element);
        grid.setRowStretchFactor(row, stretch);
    }

    void addText(QCPLayoutGrid& grid, QCPLayoutElement* element) {
        addRow(grid, element, noStretch);
        drawn_.textHeight += element->minimumOuterSizeHint().height();
    }

    void addLines(QCPLayoutGrid& grid, const std::string& words, const QFont& font,
                  const QColor& colour) {
        for (const QString& line :
             wrapped(words, font, textWidth_ - (&grid == plot_.plotLayout() ? 0 : 18))) {
            addText(grid, makeText(plot_, line, font, colour));
        }
    }

    /// One label then serves all the panels.
    bool shares(FigureAxis Panel::*axis) const {
        return isMultiple_ && std::ranges::all_of(figure_.panels, [&](const Panel& each) {
                   return !(each.*axis).label.empty() &&
                          (each.*axis).label == (figure_.panels[0].*axis).label;
               });
    }

    std::string titleOf(std::size_t place) const {
        const std::string& title = figure_.panels[place].title;
        const bool lettered =
            isMultiple_ && std::ranges::none_of(figure_.panels, &std::string::empty, &Panel::title);
        return lettered ? std::string("(") + static_cast<char>('a' + place) + ") " + title : title;
    }

    QFont titleFont() const {
        return theme_.font(figure_.title.empty() && figure_.panels.size() == 1 ? 13 : 12,
                           QFont::DemiBold);
    }

    /// Panels with heights of their own share any room that is left over.
    int stretched(int height) const {
        const int room = (panelSize_.height() - 35) * figure_.panelRows();
        return std::max(height, height * room / figure_.wantedHeight().value());
    }

    /// Without what a neighbour says for it.
    void fill(std::size_t place) {
        const auto across = static_cast<std::size_t>(figure_.across);
        const std::vector<Panel>& all = figure_.panels;
        Panel panel = all[place];
        const Panel* below = place + across < all.size() ? &all[place + across] : nullptr;
        if (shares(&Panel::x) && (below != nullptr || across > 1)) {
            panel.x.label.clear();
            panel.x.bare = below != nullptr && below->x.hasScaleOf(panel.x);
        }
        if (shares(&Panel::y)) {
            panel.y.label.clear();
            panel.y.bare = place % across > 0 && all[place - 1].y.hasScaleOf(panel.y);
        }
        if (isMultiple_ && place > 0 && panel.y.hasScaleOf(all[0].y) &&
            panel.y.deadlines == all[0].y.deadlines) {
            std::ranges::for_each(panel.y.deadlines, &std::string::clear, &Deadline::label);
        }
        drawPanel(*drawn_.areas[place], panel, curves_, theme_,
                  {panelSize_.width() - 70, panel.height
                                                ? stretched(*panel.height) - 15
                                                : panelSize_.height() - (isMultiple_ ? 65 : 90)});
    }

    void addStack(QCPLayoutGrid& stack) {
        auto* leftEdges = new QCPMarginGroup(&plot_);
        for (std::size_t place = 0; place < figure_.panels.size(); ++place) {
            QCPAxisRect& area = *drawn_.areas[place];
            const std::vector<Curve> key = keyOf(figure_.panels[place]);
            addHeading(stack, area, titleOf(place), key);
            addRow(stack, &area, figure_.panels[place].height.value_or(1));
            area.setMarginGroup(QCP::msLeft, leftEdges);
            fill(place);
            addLegend(stack, area, key, LegendPlace::below);
        }
    }

    /// On one line if they fit.
    void addHeading(QCPLayoutGrid& stack, QCPAxisRect& area, const std::string& title,
                    const std::vector<Curve>& key) {
        const QString words = QString::fromStdString(title);
        const int left = textWidth_ - 54 - QFontMetrics(titleFont()).horizontalAdvance(words);
        if (title.empty() || key.empty() || figure_.style.legend != LegendPlace::above ||
            legendWidth(key, theme_) > left) {
            addLines(stack, title, titleFont(), theme_.ink);
            addLegend(stack, area, key, LegendPlace::above);
            return;
        }
        QCPLayoutGrid* row = makeGrid();
        addRow(stack, row, noStretch);
        row->addElement(0, 0, makeText(plot_, words, titleFont(), theme_.ink));
        row->addElement(0, 1, makeLegend(area, key, curves_, theme_, left));
        row->setColumnStretchFactor(1, noStretch);
        drawn_.textHeight += row->minimumOuterSizeHint().height();
    }

    /// Small multiples.
    void addGrid(QCPLayoutGrid& grid) {
        std::vector<QCPMarginGroup*> edges;
        // Or a panel that names a deadline would be lower than those that share its axis.
        auto* tops = new QCPMarginGroup(&plot_);
        for (std::size_t place = 0; place < figure_.panels.size(); ++place) {
            const int row = 2 * (static_cast<int>(place) / figure_.across);
            const int column = static_cast<int>(place) % figure_.across;
            QCPTextElement* title =
                makeText(plot_,
                         QFontMetrics(titleFont())
                             .elidedText(QString::fromStdString(titleOf(place)), Qt::ElideMiddle,
                                         panelSize_.width() - 20),
                         titleFont(), theme_.ink);
            grid.addElement(row, column, title);
            grid.addElement(row + 1, column, drawn_.areas[place]);
            grid.setRowStretchFactor(row, noStretch);
            drawn_.textHeight +=
                column == 0 ? static_cast<QCPLayoutElement*>(title)->minimumOuterSizeHint().height()
                            : 0;
            if (row == 0) {
                edges.push_back(new QCPMarginGroup(&plot_));
            }
            drawn_.areas[place]->setMarginGroup(QCP::msTop, tops);
            drawn_.areas[place]->setMarginGroup(QCP::msLeft,
                                                edges.at(static_cast<std::size_t>(column)));
            fill(place);
        }
    }

    /// Outside the plot, because inside it could cover the very sample that matters.
    void addLegend(QCPLayoutGrid& grid, QCPAxisRect& area, const std::vector<Curve>& curves,
                   LegendPlace here) {
        if (here != figure_.style.legend || curves.empty()) {
            return;
        }
        // Beside an empty cell that takes the rest of the row, so that its entries stay together.
        QCPLayoutGrid* row = makeGrid();
        addRow(grid, row, noStretch);
        row->addElement(0, 0, makeLegend(area, curves, curves_, theme_, textWidth_));
        row->addElement(0, 1, new QCPLayoutElement(&plot_));
        row->setColumnStretchFactor(0, noStretch);
        drawn_.textHeight += row->minimumOuterSizeHint().height();
        if (curves.size() > mostInLegend) {
            addLines(grid,
                     "and " + std::to_string(curves.size() - mostInLegend) + " more, all drawn",
                     theme_.font(11), theme_.shade(0.75F));
        }
    }

    QCustomPlot& plot_;
    const Figure& figure_;
    const Theme& theme_;
    CurvePainter curves_;
    int textWidth_;
    QSize panelSize_;
    /// It has panels of one kind.
    bool isMultiple_;
    Drawn drawn_;
};

} // namespace

Drawn drawFigure(QCustomPlot& plot, const Figure& figure, const Theme& theme, QSize size) {
    return Drawing(plot, figure, theme, size).draw();
}

} // namespace takt

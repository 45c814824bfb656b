#include "app/gui/compare/grid_panel.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_actions.h"
#include "core/measure/campaigns.h"
#include "core/measure/definitions.h"
#include "core/tables/grid_table.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QTableWidget>

#include <cmath>

namespace takt::gui {
namespace {

constexpr int mostTableHeight = 260;

QString cellText(const GridCell& cell, TimeUnit unit) {
    QStringList counts;
    if (cell.max && cell.missedDeadlines.value()) {
        counts << GridPanel::tr("%1 missed, %2 late")
                      .arg(text(totalText(cell.missedDeadlines)), text(totalText(cell.lateCycles)));
    }
    if (cell.lost.value()) {
        counts << GridPanel::tr("%1 lost").arg(text(totalText(cell.lost)));
    }
    QStringList lines;
    if (cell.max) {
        lines << (cell.worst ? "▲ " : "") + text(spreadText(cell, unit));
    }
    lines << text(baselineText(cell)) << text(cell.state)
          << (cell.troubled() ? "! " : "") + counts.join(", ");
    lines.removeAll(QString());
    return lines.join('\n');
}

QString cellTip(const GridCell& cell) {
    const auto exact = [](const std::optional<double>& ns) {
        return ns ? text(formatNumber(*ns, 1) + " ns") : GridPanel::tr("unknown");
    };
    QStringList ids;
    for (const RunId id : cell.ids) {
        ids << QString::number(number(id));
    }
    return plainToolTip(
        GridPanel::tr("Min %1, mean %2, max %3, of %4 in run %5.\nMissed: %6\nLate: %7\nLost: %8\n"
                      "A double click opens the run with the highest max.")
            .arg(exact(cell.min), exact(cell.mean), exact(cell.max),
                 text(formatCount(cell.samples, "sample")), ids.join(", "),
                 definitions::missedDeadlines, definitions::lateCycles, definitions::lostReplies));
}

/// The least and the greatest positive max.
std::pair<double, double> maximaOf(const Grid& grid) {
    std::pair<double, double> range{std::numeric_limits<double>::infinity(), 0};
    for (const auto& row : grid.cells) {
        for (const GridCell& cell : row) {
            if (cell.max > 0) {
                range = {std::min(range.first, *cell.max), std::max(range.second, *cell.max)};
            }
        }
    }
    return range;
}

/// By the ratio to the best cell. Full strength takes a factor of four at least, so that a grid of
/// nearly equal cells does not look dramatic.
QColor heat(double max, std::pair<double, double> maxima, const QPalette& palette) {
    const double share =
        std::log(max / maxima.first) / std::log(std::max(maxima.second / maxima.first, 4.0));
    // Light text needs a darker ground.
    const bool dark = themeOf(palette).isDark();
    return {230, 130, 0, static_cast<int>((dark ? 55 : 130) * share)};
}

} // namespace

GridPanel::GridPanel()
    : rows_(new QComboBox), columns_(new QComboBox), key_(quietLabel()), table_(new QTableWidget) {
    rows_->setAccessibleName(tr("Rows"));
    columns_->setAccessibleName(tr("Columns"));
    key_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    key_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->setAccessibleName(tr("Grid"));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->setWordWrap(false);
    table_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->horizontalHeader()->setHighlightSections(false);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->verticalHeader()->setHighlightSections(false);

    auto* choices = new QHBoxLayout;
    for (QComboBox* box : {rows_, columns_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        choices->addWidget(quietLabel(box->accessibleName()));
        choices->addWidget(box);
    }
    choices->addWidget(key_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(choices);
    layout->addWidget(table_);

    connect(rows_, &QComboBox::activated, this, [this] { choose(rowsBy_, columnsBy_, *rows_); });
    connect(columns_, &QComboBox::activated, this,
            [this] { choose(columnsBy_, rowsBy_, *columns_); });
    offerTableActions(*table_, [this](TableFormat format) { return gridText(grid_, format); });
    connect(table_, &QTableWidget::cellActivated, this, &GridPanel::openCell);
}

void GridPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        fillTable();
    }
}

void GridPanel::setRuns(std::vector<Picked> runs, std::optional<RunId> baseline) {
    baseline_ = baseline;
    runs_ = std::move(runs);
    std::vector<std::string> keys = tagKeys(runs_);
    if (!runs_.empty() && std::ranges::count(keys, "name") == 0) {
        keys.emplace_back("name");
    }
    for (std::optional<std::string>* chosen : {&rowsBy_, &columnsBy_}) {
        if (*chosen && !(*chosen)->empty() && std::ranges::count(keys, **chosen) == 0) {
            chosen->reset();
        }
    }
    for (QComboBox* box : {rows_, columns_}) {
        box->clear();
        for (const std::string& key : keys) {
            box->addItem(text(singleLine(key)), text(key));
        }
        box->addItem(tr("(none)"), QString(""));
    }
    refresh();
}

void GridPanel::choose(std::optional<std::string>& own, std::optional<std::string>& other,
                       const QComboBox& box) {
    own = box.currentData().toString().toStdString();
    if (own == other) {
        other.reset();
    }
    refresh();
    emit axesChanged();
}

void GridPanel::refresh() {
    grid_ = runs_.empty() ? Grid() : makeGrid(runs_, chooseAxes(runs_, rowsBy_, columnsBy_));
    const auto base =
        std::ranges::find(runs_, baseline_, [](const Picked& each) { return each.run.id; });
    if (base != runs_.end() && supersederOf(base->run, runs_) == nullptr) {
        setBaseline(grid_, *baseline_);
    }
    rows_->setCurrentIndex(rows_->findData(text(grid_.axes.rows)));
    columns_->setCurrentIndex(columns_->findData(text(grid_.axes.columns)));
    key_->setText(
        tr("min / mean / max in %1    ▲ highest max of its column    ! missed, late or lost")
            .arg(text(std::string(gridUnit(grid_).symbol))));
    fillTable();
}

void GridPanel::fillTable() {
    const auto labels = [](const std::vector<std::string>& names) {
        QStringList list;
        for (const std::string& name : names) {
            list << text(singleLine(name));
        }
        return list;
    };
    table_->setRowCount(static_cast<int>(grid_.rows.size()));
    table_->setColumnCount(static_cast<int>(grid_.columns.size()));
    table_->setVerticalHeaderLabels(labels(grid_.rows));
    table_->setHorizontalHeaderLabels(labels(grid_.columns));
    const TimeUnit unit = gridUnit(grid_);
    const std::pair<double, double> maxima = maximaOf(grid_);
    QFont bold = table_->font();
    bold.setBold(true);
    int widest = 0;
    for (int row = 0; row < table_->rowCount(); ++row) {
        int tallest = 0;
        for (int column = 0; column < table_->columnCount(); ++column) {
            const GridCell& cell =
                grid_.cells[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)];
            auto* item = new QTableWidgetItem(cellText(cell, unit));
            item->setTextAlignment(Qt::AlignCenter);
            item->setToolTip(cell.members.empty() ? QString() : cellTip(cell));
            item->setFont(cell.worst ? bold : table_->font());
            if (cell.max > 0) {
                item->setBackground(heat(*cell.max, maxima, palette()));
            }
            if (cell.troubled() || !cell.state.empty()) {
                item->setForeground(cell.members.empty() ? quietColour(palette())
                                                         : alarmColour(palette()));
            }
            const QSize size = QFontMetrics(item->font()).size(0, item->text());
            widest = std::max(widest, size.width());
            tallest = std::max(tallest, size.height());
            table_->setItem(row, column, item);
        }
        table_->setRowHeight(row, tallest + 6);
    }
    table_->horizontalHeader()->setMinimumSectionSize(widest + 12);
    table_->setFixedHeight(
        std::min(mostTableHeight, table_->verticalHeader()->length() + 4 +
                                      table_->horizontalHeader()->sizeHint().height()));
}

void GridPanel::openCell(int row, int column) {
    const GridCell& cell =
        grid_.cells.at(static_cast<std::size_t>(row)).at(static_cast<std::size_t>(column));
    if (cell.members.empty()) {
        return;
    }
    const std::size_t worst = std::ranges::max(cell.members, {}, [&](std::size_t member) {
        return isMeasured(runs_[member]) ? runs_[member].measurement().summary.statistics.max
                                         : std::nullopt;
    });
    emit runWanted(runs_[worst].run.id.value());
}

} // namespace takt::gui

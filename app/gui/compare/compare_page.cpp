#include "app/gui/compare/compare_page.h"

#include "app/figures/palette.h"
#include "app/gui/compare/compare_figure.h"
#include "app/gui/compare/grid_panel.h"
#include "app/gui/compare/switch_panel.h"
#include "app/gui/compare/table_model.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/baseline_box.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_actions.h"
#include "app/gui/shared/table_view.h"
#include "core/measure/campaigns.h"
#include "core/tables/comparison.h"
#include "core/tables/grid_table.h"
#include "core/tables/margin_advice.h"
#include "core/tables/setup.h"
#include "core/tables/spike_tables.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QTableView>

namespace takt::gui {
namespace {

constexpr int trialsWidth = 340;
constexpr int switchWidth = 430;
constexpr int mostSetupHeight = 230;
constexpr std::size_t mostSettingsNamed = 4;

Table trialsOf(const std::vector<Picked>& picked) {
    std::vector<Run> runs;
    std::ranges::transform(picked, std::back_inserter(runs), &Picked::run);
    return marginTable(adviseMargin(runs));
}

/// Of two runs and a setting or two, with the values.
std::string summaryOf(const Table& differences) {
    std::string words;
    const std::size_t count = differences.rows.size();
    for (std::size_t row = 0; row < std::min(count, mostSettingsNamed); ++row) {
        const std::vector<TableCell>& cells = differences.rows[row];
        words += (row == 0 ? "Their set-up differs in: " : "; ") + cells[0].text;
        if (cells.size() == 3 && count <= 2 && cells[1].text.size() + cells[2].text.size() < 70) {
            words += " (" + cells[1].text + " → " + cells[2].text + ")";
        }
    }
    words += count > mostSettingsNamed
                 ? " and " + std::to_string(count - mostSettingsNamed) + " more"
                 : "";
    return count > 0 ? singleLine(words) + "." : words;
}

} // namespace

ComparePage::ComparePage()
    : title_(plainLabel({}, 1.35, QFont::DemiBold)), tableKind_(new QComboBox),
      baseline_(new BaselineBox), copy_(new QPushButton(tr("Copy &table"))),
      notes_(new Banner(Banner::Tone::note)), warnings_(new Banner(Banner::Tone::warning)),
      splitter_(new QSplitter), figure_(new CompareFigure), table_(new TableModel(this)),
      tableView_(new QTableView), trials_(new TableView(tr("Margin trials"))),
      setup_(new TableView(tr("Set-up differences"))), grid_(new GridPanel),
      switch_(new SwitchPanel) {
    notes_->setAccessibleName(tr("Notes"));
    warnings_->setAccessibleName(tr("Warnings"));
    tableView_->setAccessibleName(tr("Comparison table"));
    tableView_->setModel(table_);
    tableView_->setAlternatingRowColors(true);
    tableView_->setShowGrid(false);
    tableView_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    tableView_->horizontalHeader()->setHighlightSections(false);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    tableView_->horizontalHeader()->setFont(small);
    tableView_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    tableView_->verticalHeader()->setHighlightSections(false);
    tableView_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    tableView_->setTabKeyNavigation(false);
    offerTableActions(*tableView_, [this](TableFormat format) { return shownTable(format); });

    splitter_->setChildrenCollapsible(false);
    for (QWidget* part : std::initializer_list<QWidget*>{figure_, tableView_, trials_, switch_}) {
        splitter_->addWidget(part);
    }
    splitter_->setStretchFactor(0, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 12, 4);
    layout->addLayout(makeHeading());
    layout->addWidget(grid_);
    layout->addWidget(setup_);
    layout->addWidget(splitter_, 1);
    layout->addWidget(warnings_);
    layout->addWidget(notes_);

    connect(grid_, &GridPanel::axesChanged, this, &ComparePage::refresh);
    connect(grid_, &GridPanel::runWanted, this, &ComparePage::runWanted);
    connect(figure_, &CompareFigure::kindChanged, this, &ComparePage::refresh);
    compare({});
}

QLayout* ComparePage::makeHeading() {
    tableKind_->setAccessibleName(tr("Kind of table"));
    tableKind_->addItems({tr("Side by side"), tr("Grid by tags"), tr("Set-up differences"),
                          tr("Cost of a switch"), tr("What mattered")});
    connect(tableKind_, &QComboBox::activated, this, &ComparePage::refresh);
    connect(baseline_, &QComboBox::activated, this, &ComparePage::fillTables);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    copy_->setMenu(new QMenu(copy_));
    copy_->menu()->addActions(
        tableActions(*copy_, [this](TableFormat format) { return shownTable(format); }));

    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 2);
    heading->addWidget(tableKind_);
    heading->addWidget(baseline_, 3);
    heading->addWidget(copy_);
    return heading;
}

void ComparePage::compare(std::vector<Picked> runs) {
    // Only at the change, so that the user's own choice outlasts a tick.
    if (const bool campaign = formGrid(runs); campaign != formGrid(ticked_)) {
        tableKind_->setCurrentIndex(
            static_cast<int>(campaign ? TableKind::grid : TableKind::sideBySide));
    }
    ticked_ = std::move(runs);
    runs_.clear();
    std::ranges::copy_if(ticked_, std::back_inserter(runs_), isMeasured);
    baseline_->setRuns(runs_);
    switch_->setRuns(runs_);
    differences_ = setupDifferences(ticked_, SettingNames::words);
    copy_->setEnabled(!ticked_.empty());
    fillTables();
}

void ComparePage::setBaseline(std::optional<RunId> run) {
    baseline_->choose(run);
    fillTables();
}

void ComparePage::fillTables() {
    grid_->setRuns(ticked_, baseline_->run());
    std::vector<QColor> colours;
    for (const Picked& picked : runs_) {
        colours.push_back(runColour(picked.run.id.value()));
        if (baseline_->run() && picked.run.id != baseline_->run()) {
            colours.resize(colours.size() + 2);
        }
    }
    table_->setTable(comparisonTable(runs_, baseline_->position()), std::move(colours));
    refresh();
}

bool ComparePage::shows(TableKind kind) const {
    return !figure_->showsDrops() && !ticked_.empty() &&
           tableKind_->currentIndex() == static_cast<int>(kind);
}

std::string ComparePage::shownTable(TableFormat format) const {
    if (shows(TableKind::grid)) {
        return gridText(grid_->grid(), format);
    }
    if (shows(TableKind::sideBySide)) {
        return tableText(comparisonTable(runs_, baseline_->position(), unitsFor(format)), format);
    }
    return tableText(figure_->showsDrops()          ? trialsOf(runs_)
                     : shows(TableKind::switchCost) ? switch_->table()
                                                    : wideTable(),
                     format);
}

Table ComparePage::wideTable() const {
    return shows(TableKind::setup)     ? differences_
           : shows(TableKind::ranking) ? rankingTable(ticked_)
                                       : Table();
}

void ComparePage::refresh() {
    // A sweep's drops are its result, not something to warn of, and its figure has its own notes.
    const bool drops = figure_->showsDrops();
    title_->setText(drops ? tr("Drops") : text(metricTitles(runs_)));
    std::vector<std::string> notes =
        shows(TableKind::grid) ? grid_->grid().notes : comparisonNotes(runs_);
    if (shows(TableKind::setup)) {
        notes = differences_.notes;
    } else if (shows(TableKind::ranking) && wideTable().rows.empty()) {
        notes = {"A ranking takes two or more runs that observed a program."};
    } else if (!shows(TableKind::grid)) {
        notes.insert(notes.begin(), summaryOf(differences_));
    }
    notes_->setMessages(drops ? std::vector<std::string>() : notes);
    warnings_->setMessages(drops ? std::vector<std::string>() : warningsAbout(runs_));
    tableKind_->setEnabled(!drops && !ticked_.empty());
    tableView_->setVisible(shows(TableKind::sideBySide) && !runs_.empty());
    grid_->setVisible(shows(TableKind::grid));
    switch_->setVisible(shows(TableKind::switchCost));
    setup_->setTable(wideTable());
    setup_->setFixedHeight(std::min(setup_->sizeHint().height() + 16, mostSetupHeight));
    setup_->setVisible(setup_->rowCount() > 0);
    trials_->setTable(drops ? trialsOf(runs_) : Table());
    trials_->setVisible(trials_->rowCount() > 0);
    figure_->setRuns(ticked_,
                     shows(TableKind::grid) ? std::optional(grid_->grid().axes) : std::nullopt);
    shareWidth();
}

void ComparePage::showEvent(QShowEvent*) {
    shareWidth();
}

/// The table gets the room that it needs, up to the larger half.
void ComparePage::shareWidth() {
    if (!isVisible()) {
        return;
    }
    int tableWidth =
        tableView_->verticalHeader()->sizeHint().width() + 2 * tableView_->frameWidth() +
        (tableView_->verticalScrollBar()->isVisible() ? tableView_->verticalScrollBar()->width()
                                                      : 0);
    const int both = splitter_->width() - splitter_->handleWidth();
    const int room = std::min(both * 3 / 5, both - figure_->minimumSizeHint().width());
    // Whole columns only, as a number that is cut reads as another.
    for (int column = 0;
         column < table_->columnCount() && tableWidth + tableView_->columnWidth(column) <= room;
         ++column) {
        tableWidth += tableView_->columnWidth(column);
    }
    const int other = figure_->showsDrops() ? trialsWidth : switchWidth;
    const int side = shows(TableKind::sideBySide) ? tableWidth : other;
    splitter_->setSizes({both - side, side, side, side});
}

} // namespace takt::gui

#include "app/gui/compare/compare_page.h"

#include "app/figures/palette.h"
#include "app/gui/compare/grid_panel.h"
#include "app/gui/compare/switch_panel.h"
#include "app/gui/compare/table_model.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "app/gui/shared/table_view.h"
#include "core/tables/comparison.h"
#include "core/tables/grid_table.h"
#include "core/tables/margin_advice.h"
#include "core/tables/run_tags.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QTableView>

namespace takt::gui {
namespace {

constexpr int trialsWidth = 340;
constexpr int switchWidth = 430;

struct FigureChoice {
    const char* name;
    FigureRequest request;
};

const std::array<FigureChoice, 6> figureChoices{{
    {"Histograms, overlaid", {}},
    {"Histograms, one each", {.separate = true}},
    {"Percentiles", {.kind = FigureKind::percentile}},
    {"Against time", {.kind = FigureKind::time}},
    {"Against frame number", {.kind = FigureKind::time, .along = Along::frame}},
    {"Drops against margin and delta", {.kind = FigureKind::drops}},
}};

const FigureRequest& requestAt(int index) {
    return figureChoices.at(static_cast<std::size_t>(index)).request;
}

Table trialsOf(const std::vector<Picked>& picked) {
    std::vector<Run> runs;
    std::ranges::transform(picked, std::back_inserter(runs), &Picked::run);
    return marginTable(adviseMargin(runs));
}

/// Reads only what `known` does not already hold.
std::vector<Series> loadAll(const Workbench& workbench, const std::vector<Picked>& runs,
                            const std::vector<Series>& known, const Progress& progress) {
    std::vector<Series> series;
    for (const Picked& picked : runs) {
        if (!isMeasured(picked)) {
            series.push_back({picked});
            continue;
        }
        const auto found = std::find_if(known.begin(), known.end(), [&](const Series& each) {
            return each.picked.index == picked.index && isUnchanged(each.picked.run, picked.run);
        });
        series.push_back(found != known.end()
                             ? *found
                             : workbench.load(picked, progress.step(series.size(), runs.size())));
    }
    return series;
}

} // namespace

ComparePage::ComparePage(Workbench workbench)
    : workbench_(std::move(workbench)), title_(plainLabel({}, 1.35, QFont::DemiBold)),
      tableKind_(new QComboBox), kind_(new QComboBox),
      export_(new QPushButton(tr("Export figure…"))), copy_(new QPushButton(tr("Copy table"))),
      notes_(new Banner(Banner::Tone::note)), warnings_(new Banner(Banner::Tone::warning)),
      figure_(new FigureView), table_(new TableModel(this)), tableView_(new QTableView),
      trials_(new TableView(tr("Margin trials"))), grid_(new GridPanel), switch_(new SwitchPanel) {
    notes_->setAccessibleName(tr("Notes"));
    figure_->setAccessibleName(tr("Comparison figure"));
    auto* scroll = new QScrollArea;
    scroll->setWidget(figure_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);

    tableView_->setAccessibleName(tr("Comparison table"));
    tableView_->setModel(table_);
    tableView_->setAlternatingRowColors(true);
    tableView_->setShowGrid(false);
    tableView_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    tableView_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    tableView_->horizontalHeader()->setHighlightSections(false);
    tableView_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    tableView_->verticalHeader()->setHighlightSections(false);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(scroll);
    splitter->addWidget(tableView_);
    splitter->addWidget(trials_);
    splitter->addWidget(switch_);
    splitter->setStretchFactor(0, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 10, 14, 12);
    layout->setSpacing(10);
    layout->addLayout(makeHeading());
    layout->addWidget(notes_);
    layout->addWidget(warnings_);
    layout->addWidget(grid_);
    layout->addWidget(splitter, 1);

    connect(grid_, &GridPanel::axesChanged, this, &ComparePage::refresh);
    connect(grid_, &GridPanel::runWanted, this, &ComparePage::runWanted);
    connect(figure_, &FigureView::changed, this,
            [this] { export_->setEnabled(figure_->figure() != nullptr); });
    connect(&loading_, &LatestJob::failed, figure_, &FigureView::showMessage);
    connect(&loading_, &LatestJob::progressed, this, [this](int percent) {
        figure_->showMessage(tr("Reading the samples… %1 %").arg(percent));
    });
    compare({});
}

QLayout* ComparePage::makeHeading() {
    tableKind_->setAccessibleName(tr("Kind of table"));
    tableKind_->addItems({tr("Side by side"), tr("Grid by tags"), tr("Cost of a switch")});
    connect(tableKind_, &QComboBox::activated, this, &ComparePage::refresh);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    kind_->setAccessibleName(tr("Kind of figure"));
    for (const FigureChoice& choice : figureChoices) {
        kind_->addItem(tr(choice.name));
    }
    connect(kind_, &QComboBox::activated, this, &ComparePage::refresh);
    connect(export_, &QPushButton::clicked, this, &ComparePage::offerExport);

    auto* formats = new QMenu(copy_);
    for (const auto& choice :
         {std::pair("As &text", TableFormat::text), std::pair("As &CSV", TableFormat::csv),
          std::pair("As &Markdown", TableFormat::markdown),
          std::pair("As &LaTeX", TableFormat::latex)}) {
        formats->addAction(tr(choice.first), this, [this, format = choice.second] {
            QGuiApplication::clipboard()->setText(text(shownTable(format)));
            emit tableCopied();
        });
    }
    copy_->setMenu(formats);

    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 1);
    heading->addWidget(tableKind_);
    heading->addWidget(kind_);
    heading->addWidget(export_);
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
    grid_->setRuns(ticked_);
    switch_->setRuns(runs_);
    std::vector<QColor> colours;
    for (const Picked& picked : runs_) {
        colours.push_back(runColour(picked.run.id.value()));
    }
    table_->setTable(comparisonTable(runs_), std::move(colours));
    copy_->setEnabled(!ticked_.empty());
    kind_->setEnabled(!runs_.empty());
    refresh();
}

void ComparePage::showDrops(bool drops) {
    if (drops != showsDrops()) {
        kind_->setCurrentIndex(drops ? kind_->count() - 1 : 0);
        refresh();
    }
}

bool ComparePage::showsDrops() const {
    return requestAt(kind_->currentIndex()).kind == FigureKind::drops;
}

bool ComparePage::shows(TableKind kind) const {
    return !showsDrops() && !ticked_.empty() &&
           tableKind_->currentIndex() == static_cast<int>(kind);
}

std::string ComparePage::shownTable(TableFormat format) const {
    if (shows(TableKind::grid)) {
        return gridText(grid_->grid(), format);
    }
    if (shows(TableKind::switchCost)) {
        return tableText(switch_->table(), format);
    }
    return tableText(showsDrops() ? trialsOf(runs_) : table_->table(), format);
}

FigureRequest ComparePage::request() const {
    FigureRequest request = requestAt(kind_->currentIndex());
    if (shows(TableKind::grid) && !request.separate && !request.isAgainstTime()) {
        request.curvesBy = grid_->grid().axes.rows;
        request.panelsBy = grid_->grid().axes.columns;
    }
    return request;
}

void ComparePage::refresh() {
    // A sweep's drops are its result, not something to warn of, and its figure has its own notes.
    const bool drops = showsDrops();
    title_->setText(drops ? tr("Drops") : text(metricTitles(runs_)));
    const auto& notes = shows(TableKind::grid) ? grid_->grid().notes : table_->table().notes;
    notes_->setMessages(drops ? std::vector<std::string>() : notes);
    warnings_->setMessages(drops ? std::vector<std::string>() : warningsAbout(runs_));
    tableKind_->setEnabled(!drops && !ticked_.empty());
    tableView_->setVisible(shows(TableKind::sideBySide) && !runs_.empty());
    grid_->setVisible(shows(TableKind::grid));
    switch_->setVisible(shows(TableKind::switchCost));
    trials_->setTable(drops ? trialsOf(runs_) : Table());
    trials_->setVisible(trials_->rowCount() > 0);

    loading_.abandon();
    figure_->showMessage(ticked_.empty() ? tr("Tick runs in the list to compare them.")
                                         : QString());
    stale_ = true;
    if (isVisible()) {
        load();
    }
}

void ComparePage::showEvent(QShowEvent*) {
    if (stale_) {
        load();
    }
}

void ComparePage::load() {
    // The table gets the room that it needs, up to the larger half.
    const int tableWidth = std::min(tableView_->horizontalHeader()->length() +
                                        tableView_->verticalHeader()->sizeHint().width() + 4,
                                    width() * 3 / 5);
    auto* splitter = static_cast<QSplitter*>(tableView_->parentWidget());
    const int other = showsDrops() ? trialsWidth : switchWidth;
    const int side = shows(TableKind::sideBySide) ? tableWidth : other;
    splitter->setSizes({splitter->width() - splitter->handleWidth() - side, side, side, side});

    if (showsDrops() && !runs_.empty()) {
        std::vector<Series> unread;
        std::ranges::transform(runs_, std::back_inserter(unread),
                               [](const Picked& picked) { return Series{picked}; });
        stale_ = false;
        figure_->showSeries(std::move(unread), {.kind = FigureKind::drops});
        return;
    }
    loading_.start(
        [workbench = workbench_, runs = ticked_, known = series_](const Progress& progress) {
            return loadAll(workbench, runs, known, progress);
        },
        [this](std::vector<Series> series) {
            series_ = std::move(series);
            stale_ = false;
            if (!series_.empty()) {
                figure_->showSeries(series_, request());
            }
        });
}

void ComparePage::offerExport() {
    if (export_->isEnabled()) {
        figure_->askAndExport(tr("comparison"));
    }
}

} // namespace takt::gui

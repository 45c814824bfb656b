#include "app/gui/run/run_details.h"

#include "app/gui/run/fact_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "core/tables/frame_tables.h"
#include "core/tables/round_trip_tables.h"

#include <QGridLayout>
#include <QTabBar>

namespace takt::gui {
namespace {

constexpr int mostHeight = 170;
enum Tab { figuresTab, framesTab, partsTab, respondersTab, setupTab };

} // namespace

RunDetails::RunDetails()
    : figures_(new FactView(FactView::Style::details)), fates_(new TableView(tr("Fates"))),
      stages_(new TableView(tr("Stages"))), notes_(quietLabel({}, 0.9)),
      parts_(new TableView(tr("Parts"))), responders_(new TableView(tr("Responders"))),
      setup_(new TableView(tr("Set-up"))) {
    setAccessibleName(tr("Details"));
    setDocumentMode(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    figures_->setContentsMargins(0, 6, 0, 0);
    notes_->setWordWrap(true);
    auto* frames = new QWidget;
    auto* grid = new QGridLayout(frames);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setVerticalSpacing(2);
    grid->addWidget(fates_, 0, 0, 2, 1);
    grid->addWidget(stages_, 0, 1);
    grid->addWidget(notes_, 1, 1);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 3);
    grid->setRowStretch(0, 1);

    insertTab(figuresTab, figures_, tr("Figures"));
    insertTab(framesTab, frames, tr("Fate of the frames"));
    insertTab(partsTab, parts_, tr("Parts of the trip"));
    insertTab(respondersTab, responders_, tr("Responders"));
    for (TableView* view : {parts_, responders_}) {
        view->setSelectionBehavior(QAbstractItemView::SelectRows);
        view->setSelectionMode(QAbstractItemView::SingleSelection);
        view->setStatusTip(tr("A double click on a row shows its plots."));
        connect(view, &TableView::cellActivated, this, [this, view](int row) {
            if (const auto index = wholeNumber(view->item(row, 0)->text().toStdString())) {
                emit measurementWanted(static_cast<int>(*index));
            }
        });
    }
    insertTab(setupTab, setup_, tr("Set-up"));
    connect(this, &QTabWidget::currentChanged, this, &QWidget::updateGeometry);
}

QSize RunDetails::sizeHint() const {
    const int page = currentWidget() != nullptr ? currentWidget()->sizeHint().height() : 0;
    return {600, tabBar()->sizeHint().height() + std::min(page, mostHeight)};
}

void RunDetails::showRun(const Picked& picked) {
    const bool measured = !picked.run.measurements.empty();
    const bool cameBack = measured && !isTabVisible(figuresTab);
    figures_->setFacts(measured ? detailFacts(picked.measurement()) : std::vector<Fact>());
    setTabVisible(figuresTab, measured);
    showFrames(picked);
    showRoundTrips(picked.run);
    showSetup(picked.run);
    if (cameBack) {
        setCurrentIndex(figuresTab);
    }
    updateGeometry();
}

void RunDetails::showRoundTrips(const Run& run) {
    const std::optional<RoundTripAccount> account = roundTripAccount(run);
    setTabVisible(partsTab, account.has_value());
    setTabVisible(respondersTab, account && account->group);
    if (!account) {
        return;
    }
    const Table parts = partsTable(run, *account);
    parts_->setTable(parts);
    setTabToolTip(partsTab, parts.notes.empty() ? QString() : plainToolTip(text(parts.notes[0])));
    responders_->setTable(respondersTable(run, *account));
    const std::int64_t all = std::ssize(account->responders) + account->unheard;
    setTabText(respondersTab, account->silent > 0
                                  ? tr("Responders (%1 of %2 silent)").arg(account->silent).arg(all)
                                  : tr("Responders (%1)").arg(all));
}

void RunDetails::showFrames(const Picked& picked) {
    const std::vector<FrameAccount> accounts = frameAccounts(picked.run);
    setTabVisible(framesTab, !accounts.empty());
    if (accounts.empty()) {
        return;
    }
    const Table fates = fateTable(accounts);
    fates_->setTable(fates);
    // Every row after "on the wire" is a frame that went astray, or may have.
    for (std::size_t row = 1; row < fates.rows.size(); ++row) {
        for (std::size_t column = 1; column < fates.header.size(); ++column) {
            if (fates.rows[row][column].value > 0) {
                fates_->markAlarming(static_cast<int>(row), static_cast<int>(column));
            }
        }
    }

    const std::optional<Recipe>& recipe = picked.measurement().recipe;
    const auto chosen = std::ranges::find_if(accounts, [&](const FrameAccount& each) {
        return recipe && recipe->stream == each.stream;
    });
    const FrameAccount& account = chosen != accounts.end() ? *chosen : accounts.front();
    Table stages = stageTable(account);
    stages.header.at(0) += accounts.size() > 1 ? ": " + account.name : "";
    stages_->setTable(stages);

    QStringList notes;
    std::ranges::transform(fates.notes, std::back_inserter(notes), text);
    std::ranges::transform(stages.notes, std::back_inserter(notes), text);
    notes_->setText(notes.join(' '));
    notes_->setVisible(!notes.isEmpty());
}

void RunDetails::showSetup(const Run& run) {
    std::vector<Fact> facts = setupFacts(run);
    // What changed during the run must not need scrolling to.
    std::ranges::stable_sort(facts, std::greater(), &Fact::alarming);
    Table table{.header = {"Setting", "As read"}, .rows = {{{"source"}, {run.source}}}};
    for (const Fact& fact : facts) {
        table.rows.push_back({{fact.label}, {fact.value}});
    }
    setup_->setTable(table);
    for (int row = 0; row < std::ranges::count(facts, true, &Fact::alarming); ++row) {
        setup_->markAlarming(row + 1, 1);
    }
}

} // namespace takt::gui

#include "app/gui/run/run_details.h"

#include "app/gui/run/fact_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "app/gui/shared/tabs.h"
#include "app/gui/shared/window_words.h"
#include "core/measure/campaigns.h"
#include "core/model/text.h"
#include "core/tables/causes.h"
#include "core/tables/frame_tables.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/sample_tables.h"
#include "core/tables/setup.h"
#include "core/tables/spike_tables.h"
#include "core/tables/spike_words.h"

#include <QGridLayout>
#include <QGuiApplication>

namespace takt::gui {
namespace {

constexpr std::size_t mostUnmeasuredListed = 500;
enum Tab {
    worstTab,
    statisticsTab,
    streamsTab,
    framesTab,
    partsTab,
    respondersTab,
    patternsTab,
    causesTab,
    spikesTab,
    eventsTab,
    setupTab
};

} // namespace

RunDetails::RunDetails()
    : worst_(new TableView(tr("Worst frames"))), streams_(new TableView(tr("Streams"))),
      statistics_(new FactView(FactView::Style::details)), fates_(new TableView(tr("Fates"))),
      stages_(new TableView(tr("Stages"))), notes_(quietLabel({}, 0.9)),
      parts_(new TableView(tr("Parts"))), responders_(new TableView(tr("Responders"))),
      setup_(new TableView(tr("Set-up"))), patterns_(new TableView(tr("Recurring patterns"))),
      causes_(new TableView(tr("Causes"))), spikes_(new TableView(tr("Spikes"))),
      events_(new TableView(tr("Events of the log"))) {
    setAccessibleName(tr("Details"));
    setDocumentMode(true);
    statistics_->setContentsMargins(0, 6, 0, 0);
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

    insertTab(worstTab, worst_, tr("Worst frames"));
    insertTab(statisticsTab, statistics_, tr("Statistics"));
    insertTab(streamsTab, streams_, tr("Streams"));
    worst_->selectWholeRows();
    worst_->setStatusTip(tr("Choose a row to go there."));
    const auto jump = [this](int row) {
        if (row >= 0 && row < std::ssize(worstSamples_)) {
            emit sampleWanted(worstSamples_[static_cast<std::size_t>(row)]);
        }
    };
    connect(worst_, &TableView::itemSelectionChanged, this, [this, jump] {
        jump(worst_->selectedItems().isEmpty() ? -1 : worst_->selectedItems().front()->row());
    });
    connect(worst_, &TableView::cellActivated, this, jump);
    streams_->selectWholeRows();
    streams_->setStatusTip(tr("A click or Enter on a row shows its plots."));
    connect(streams_, &TableView::cellClicked, this, &RunDetails::chooseStream);
    connect(streams_, &TableView::cellActivated, this, [this](int row) {
        // The second click of a double one has been seen.
        if (QGuiApplication::mouseButtons() == Qt::NoButton) {
            chooseStream(row);
        }
    });
    insertTab(framesTab, frames, tr("Fate of the frames"));
    insertTab(partsTab, parts_, tr("Parts of the trip"));
    insertTab(respondersTab, responders_, tr("Responders"));
    for (TableView* view : {parts_, responders_}) {
        view->selectWholeRows();
        view->setStatusTip(tr("A double click on a row shows its plots."));
        connect(view, &TableView::cellActivated, this, [this, view](int row) {
            if (const TableCell& index = view->table().rows.at(static_cast<std::size_t>(row))[0];
                index.kind == TableCell::Kind::number) {
                emit measurementWanted(static_cast<int>(index.value));
            }
        });
    }
    addCauseTabs();
    insertTab(setupTab, setup_, tr("Set-up"));
}

void RunDetails::addCauseTabs() {
    insertTab(patternsTab, patterns_, {});
    insertTab(causesTab, causes_, tr("Causes"));
    insertTab(spikesTab, spikes_, {});
    insertTab(eventsTab, events_, {});
    patterns_->setStatusTip(tr("A click or Enter on a row folds the run at that interval."));
    spikes_->setStatusTip(tr("A click or Enter on a row shows its timeline."));
    causes_->setStatusTip(tr("A click or Enter on a row shows its worst cycle, if that was kept."));
    for (const auto chosen : {&TableView::cellClicked, &TableView::cellActivated}) {
        connect(patterns_, chosen, this,
                [this](int row) { emit foldWanted(intervals_.at(static_cast<std::size_t>(row))); });
        connect(causes_, chosen, this, [this](int row) {
            if (const auto place = static_cast<std::size_t>(row);
                place < worstFrames_.size() &&
                std::ranges::count(tracedFrames_, worstFrames_[place]) > 0) {
                emit spikeWanted(worstFrames_[place]);
            }
        });
        connect(spikes_, chosen, this, [this](int row) {
            emit spikeWanted(tracedFrames_.at(static_cast<std::size_t>(row)));
        });
    }
    patterns_->selectWholeRows();
    causes_->selectWholeRows();
    causes_->wrapRows();
    spikes_->selectWholeRows();
}

void RunDetails::showPatterns(const Picked& picked) {
    const Table table =
        isMeasured(picked) ? patternTable(picked.run, picked.measurement()) : Table();
    intervals_.clear();
    for (const std::vector<TableCell>& row : table.rows) {
        intervals_.push_back(row[0].value);
    }
    patterns_->setTable(table);
    setTabText(patternsTab, tr("Patterns (%1)").arg(intervals_.size()));
    showTab(*this, patternsTab, isMeasured(picked) && picked.measurement().summary.patterns);
    setTabEnabled(patternsTab, !intervals_.empty());
}

void RunDetails::showSpikes(const std::vector<Spike>& spikes) {
    tracedFrames_.clear();
    std::ranges::transform(spikes, std::back_inserter(tracedFrames_), &Spike::frame);
    spikes_->setTable(spikeTable(spikes));
    setTabText(spikesTab, tr("Spikes (%1)").arg(spikes.size()));
    showTab(*this, spikesTab, !spikes.empty());
}

void RunDetails::showCauses(const Run& run) {
    Table table = causeTable(run);
    table.definitions.clear();
    worstFrames_.clear();
    for (const SpikeGroup& group : run.spikes ? run.spikes->groups : std::vector<SpikeGroup>()) {
        std::string& advice = table.rows.at(worstFrames_.size()).back().text;
        advice = inFormWords(text(advice), remedyFor(group).keys).toStdString();
        worstFrames_.push_back(group.worstFrame);
    }
    causes_->setTable(table);
    showTab(*this, causesTab, !table.rows.empty());
}

void RunDetails::showEvents(Table events) {
    setTabText(eventsTab, tr("Events (%1)").arg(events.rows.size()));
    events.rows.resize(std::min(events.rows.size(), mostUnmeasuredListed));
    events_->setTable(events);
    showTab(*this, eventsTab, !events.rows.empty());
}

void RunDetails::showRun(const Picked& picked) {
    const Run& run = picked.run;
    const bool measured = !run.measurements.empty();
    const bool sampled = measured && (picked.measurement().backing() >= Backing::order ||
                                      (picked.index == 0 && run.provenance.samplesDropped));
    const bool other = std::exchange(id_, run.id) != run.id;
    const bool cameBack = sampled && !isTabVisible(worstTab);
    showTab(*this, worstTab, sampled);
    showTab(*this, statisticsTab, measured);
    if (measured) {
        showPart(picked.measurement(), {});
    }
    showFrames(picked);
    showRoundTrips(run);
    showPatterns(picked);
    const bool hadCauses = isTabVisible(causesTab);
    showCauses(run);
    showSpikes({});
    if (other) {
        showEvents({});
    }
    Table setup = setupTable(run, SettingNames::words);
    setup.rows.emplace_back(setup.header.size(), TableCell{}).front().text = "Source";
    setup.rows.back().back().text = run.source;
    setup_->setTable(setup);
    if (cameBack) {
        setCurrentIndex(worstTab);
    }
    showStreams(picked, other ? std::vector<OtherStream>() : others_);
    for (const Tab tab : {streamsTab, causesTab}) {
        if ((other || (tab == causesTab && !hadCauses)) && isTabVisible(tab)) {
            setCurrentIndex(tab);
        }
    }
}

void RunDetails::showPart(const Measurement& part, const WorstFrames& worst) {
    statistics_->setFacts(detailFacts(part));
    worst_->clearSelection();
    worstSamples_ = worst.samples;
    worst_->setTable(worstTable(worst, part));
    setTabText(worstTab, tr("Worst %1s").arg(text(traitsOf(part.metric).itemNoun())));
}

void RunDetails::showStreams(const Picked& picked, std::vector<OtherStream> others) {
    const Run& run = picked.run;
    const bool ofProbe = std::ranges::any_of(run.measurements, [&](const Measurement& each) {
        return each.recipe ? each.recipe->stream.has_value() : run.origin == Origin::published;
    });
    measured_ = run.measurements.size();
    others_ = std::move(others);
    const std::size_t all = ofProbe ? 0 : measured_ + others_.size();
    others_.resize(std::min(others_.size(), mostUnmeasuredListed));
    streams_->setTable(all > 0 ? streamTable(run, others_) : Table());
    streams_->selectRow(measured_ > 0 ? static_cast<int>(picked.index) : -1);
    const Readings* first = measured_ > 0 ? run.measurements[0].recipeAs<Readings>() : nullptr;
    const bool isPooled = first != nullptr && !first->pooled.empty();
    setTabText(streamsTab, tr("%1s (%2)")
                               .arg(text(capitalised(mainTraitsOf(run).groupNoun)))
                               .arg(all - (isPooled ? 1 : 0)));
    showTab(*this, streamsTab, all > 1 || (all == 1 && measured_ == 0));
    if (all > 0 && measured_ == 0) {
        setCurrentIndex(streamsTab);
    }
}

void RunDetails::chooseStream(int row) {
    if (const auto place = static_cast<std::size_t>(row); place < measured_) {
        emit measurementWanted(row);
    } else {
        emit streamWanted(others_.at(place - measured_));
    }
}

void RunDetails::showRoundTrips(const Run& run) {
    const std::optional<RoundTripAccount> account = roundTripAccount(run);
    showTab(*this, partsTab, account.has_value());
    showTab(*this, respondersTab, account && account->group);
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
    showTab(*this, framesTab, !accounts.empty());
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

    const QStringList notes = texts(fates.notes) + texts(stages.notes);
    notes_->setText(notes.join(' '));
    notes_->setVisible(!notes.isEmpty());
}

} // namespace takt::gui

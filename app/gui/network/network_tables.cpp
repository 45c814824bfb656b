#include "app/gui/network/network_tables.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "app/gui/shared/tabs.h"
#include "core/workbench/gate_views.h"
#include "core/workbench/network_views.h"

#include <QGuiApplication>
#include <QHeaderView>

#include <numeric>

namespace takt::gui {
namespace {

constexpr std::size_t mostNetworkRows = 500;

QString withCount(const QString& title, std::size_t shown, std::size_t all) {
    return shown < all ? NetworkTables::tr("%1 (%2 of %3)").arg(title).arg(shown).arg(all)
                       : QString("%1 (%2)").arg(title).arg(all);
}

} // namespace

NetworkTables::NetworkTables()
    : events_(new TableView(tr("Events"))), cycles_(new TableView(tr("Cycles"))),
      streams_(new TableView(tr("Lanes"))), derived_(new TableView(tr("Protocol measurements"))),
      worst_(new TableView(tr("Worst frames of the stream"))),
      classes_(new TableView(tr("Traffic classes"))), findings_(new TableView(tr("Violations"))) {
    setAccessibleName(tr("Network details"));
    setDocumentMode(true);
    for (TableView* view : {events_, cycles_, streams_, derived_, worst_, classes_, findings_}) {
        addTab(view, {});
        view->selectWholeRows();
    }
    for (const auto& [view, places] : {std::pair(events_, &eventPlaces_),
                                       {worst_, &worstPlaces_},
                                       {findings_, &findingPlaces_}}) {
        view->setStatusTip(tr("A click or Enter on a row goes there."));
        for (const auto chosen : {&TableView::cellClicked, &TableView::cellActivated}) {
            connect(view, chosen, this, [this, places = places](int row) {
                emit placeWanted(places->at(static_cast<std::size_t>(row)));
            });
        }
    }
    streams_->setStatusTip(tr("A click on a row plots that stream, and with Ctrl adds it to the "
                              "plot. A click on a heading sorts."));
    cycles_->setStatusTip(tr("A click on a row plots that cycle's worst stream."));
    derived_->setStatusTip(tr("A click on a row plots it, and with Ctrl adds it to the plot."));
    for (const auto chosen : {&TableView::cellClicked, &TableView::cellActivated}) {
        connect(streams_, chosen, this, [this](int row) {
            choose(wire_->network().streams[listed_.at(static_cast<std::size_t>(row))].measurement);
        });
        connect(cycles_, chosen, this, [this](int row) {
            choose(worstOfCycles(run_, wire_->network()).at(static_cast<std::size_t>(row)));
        });
        connect(derived_, chosen, this,
                [this](int row) { choose(derivedListed_.at(static_cast<std::size_t>(row))); });
    }
    connect(streams_->horizontalHeader(), &QHeaderView::sectionClicked, this,
            &NetworkTables::sortStreamsBy);
}

void NetworkTables::choose(std::optional<std::size_t> measurement) {
    if (measurement && QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier)) {
        emit measurementToggled(*measurement);
    } else if (measurement) {
        emit measurementWanted(*measurement);
    }
}

void NetworkTables::showNetwork(const Run& run, std::shared_ptr<const Wire> wire) {
    run_ = run;
    wire_ = std::move(wire);
    derivedListed_ = wire_ ? derivedMeasurements(run) : std::vector<std::size_t>();
    const std::size_t allDerived = derivedListed_.size();
    derivedListed_.resize(std::min(allDerived, mostNetworkRows));
    for (TableView* view : {events_, cycles_, streams_}) {
        showTab(*this, indexOf(view), wire_ != nullptr);
    }
    showTab(*this, indexOf(derived_), allDerived > 0);
    showTab(*this, indexOf(worst_), false);
    if (!wire_) {
        return;
    }
    derived_->setTable(derivedTable(run, derivedListed_));
    setTabText(indexOf(derived_), withCount(tr("Protocols"), derivedListed_.size(), allDerived));
    const Network& network = wire_->network();
    const std::size_t all = wire_->moments().size();
    const auto moments = std::span(wire_->moments()).first(std::min(all, mostNetworkRows));
    eventPlaces_.clear();
    for (const Moment& each : moments) {
        eventPlaces_.push_back({each.lead.time, each.lead.stream, each.lead.interval});
    }
    events_->clearSelection();
    events_->setTable(momentTable(moments, network));
    setTabText(indexOf(events_), withCount(tr("Events"), moments.size(), all));
    Table cycles = cycleTable(run, network);
    const std::size_t allCycles = cycles.rows.size();
    cycles.rows.resize(std::min(allCycles, mostNetworkRows));
    cycles_->setTable(cycles);
    setTabText(indexOf(cycles_), withCount(tr("Cycles"), cycles.rows.size(), allCycles));
    listStreams(wanted_);
    setCurrentWidget(all > 0 ? events_ : allCycles > 0 ? cycles_ : streams_);
}

void NetworkTables::listStreams(const std::string& wanted) {
    wanted_ = wanted;
    if (!wire_) {
        return;
    }
    const Network& network = wire_->network();
    std::vector<std::size_t> found(network.streams.size());
    std::iota(found.begin(), found.end(), 0);
    found = withoutBlankEnds(wanted).empty() ? found : streamsMatching(network, wanted);
    if (sortColumn_) {
        const Table all = laneTable(run_, network, found);
        std::vector<const TableCell*> cells(network.streams.size());
        for (std::size_t row = 0; row < found.size(); ++row) {
            cells[found[row]] = &all.rows[row].at(*sortColumn_);
        }
        std::ranges::stable_sort(found, [&](std::size_t one, std::size_t other) {
            const TableCell& low = *cells[descending_ ? other : one];
            const TableCell& high = *cells[descending_ ? one : other];
            // What is unknown comes last either way.
            return low.kind != high.kind
                       ? cells[one]->kind < cells[other]->kind
                       : std::tie(low.value, low.text) < std::tie(high.value, high.text);
        });
    }
    found.resize(std::min(found.size(), mostNetworkRows));
    listed_ = std::move(found);
    streams_->clearSelection();
    streams_->setTable(laneTable(run_, network, listed_));
    setTabText(indexOf(streams_), withCount(tr("Streams"), listed_.size(), network.streams.size()));
}

void NetworkTables::sortStreamsBy(int column) {
    const auto place = static_cast<std::size_t>(column);
    // Of numbers, the worst is the largest.
    descending_ = std::exchange(sortColumn_, place) == place ? !descending_ : column > 0;
    streams_->horizontalHeader()->setSortIndicatorShown(true);
    streams_->horizontalHeader()->setSortIndicator(column, descending_ ? Qt::DescendingOrder
                                                                       : Qt::AscendingOrder);
    listStreams(wanted_);
}

void NetworkTables::showWorst(const Picked& picked, const WorstFrames& worst) {
    const Network& network = wire_->network();
    const std::optional<std::size_t> stream = network.streamOf(picked.measurement());
    // On the capture's clock, as the rest of the page is.
    WorstFrames moved = worst;
    moved.start = network.start;
    moved.sinceCapture = true;
    worstPlaces_.clear();
    for (Sample& each : moved.samples) {
        each.time += worst.start - network.start;
        worstPlaces_.push_back({each.time, stream});
    }
    worst_->clearSelection();
    worst_->setTable(worstTable(moved, picked.measurement()));
    setTabText(indexOf(worst_), tr("Worst frames of this stream"));
    setTabToolTip(indexOf(worst_), plainToolTip(text(picked.measurement().name)));
    showTab(*this, indexOf(worst_), true);
}

void NetworkTables::showGates(const GateCheck* check) {
    const bool judged = check != nullptr && !check->proposed;
    showTab(*this, indexOf(classes_), check != nullptr && !check->classes.empty());
    showTab(*this, indexOf(findings_), judged && !check->worst.empty());
    if (check == nullptr) {
        return;
    }
    classes_->setTable(gateClassTable(*check));
    setTabText(indexOf(classes_), judged ? tr("Gates") : tr("Proposed gates"));
    const auto listed =
        std::span(check->worst).first(std::min(check->worst.size(), mostNetworkRows));
    findings_->clearSelection();
    findings_->setTable(gateFindingTable(listed, *check));
    setTabText(indexOf(findings_),
               withCount(check->counts.missedWindows > 0 ? tr("Violations and missed windows")
                                                         : tr("Violations"),
                         listed.size(), check->findings.size()));
    findingPlaces_.clear();
    for (const auto& [frame, track] : listed) {
        NetworkPlace& place = findingPlaces_.emplace_back(
            NetworkPlace{.time = frame.time, .aroundNs = static_cast<double>(check->cycle)});
        if (wire_) {
            const std::vector<NetworkStream>& all = wire_->network().streams;
            const auto own = std::ranges::find(all, track, &NetworkStream::track);
            place.stream =
                own != all.end() ? std::optional<std::size_t>(own - all.begin()) : std::nullopt;
        }
    }
}

void NetworkTables::raiseGates() {
    for (TableView* view : {classes_, findings_}) {
        setCurrentWidget(isTabVisible(indexOf(view)) ? view : currentWidget());
    }
}

} // namespace takt::gui

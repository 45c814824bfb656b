#include "app/gui/runs/run_tree.h"

#include "app/figures/palette.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "core/measure/campaigns.h"
#include "core/measure/streams/frame_account.h"
#include "core/measure/verdict/verdict.h"
#include "core/model/units.h"
#include "core/tables/round_trip_tables.h"

#include <QDateTime>

namespace takt::gui {
namespace {

/// In all of the run's streams.
std::int64_t lostOf(const Picked& picked) {
    std::int64_t ofProbe = 0;
    for (const FrameAccount& account : frameAccounts(picked.run)) {
        ofProbe += account.fates.lost();
    }
    std::int64_t ofCapture = 0;
    for (const Measurement& each : picked.run.measurements) {
        if (each.hasCycles() && !each.isDerived() && !each.recipe->stream) {
            ofCapture += each.summary.lost.value_or(0);
        }
    }
    return std::max({ofProbe, ofCapture, picked.measurement().summary.lost.value_or(0)});
}

QString detailOf(const Picked& picked) {
    const bool whole = picked.run.state == RunState::complete;
    QStringList parts{whole ? text(runNotes(picked.run)) : QString()};
    if (lacksPeriodicStream(picked.run)) {
        parts << RunTree::tr("no periodic stream");
    } else if (!picked.run.measurements.empty()) {
        const Summary& summary = picked.measurement().summary;
        // These first, because a line that is too long loses its end. The name loses its middle.
        if (const auto& place = picked.run.campaign;
            place && place->coordinates.contains("margin")) {
            parts.prepend(text("margin " + singleLine(place->coordinates.at("margin"))));
        }
        if (const std::int64_t lost = lostOf(picked); lost > 0) {
            parts.prepend((summary.lost && lost > summary.lost ? RunTree::tr("%1 lost in all")
                                                               : RunTree::tr("%1 lost"))
                              .arg(text(formatCount(lost))));
        }
        if (summary.missedDeadlines > 0) {
            parts.prepend(
                RunTree::tr("%1 missed").arg(text(formatCount(*summary.missedDeadlines))));
        } else if (summary.of(&ReplySummary::lateCycles) > 0) {
            parts.prepend(RunTree::tr("%1 late").arg(
                text(formatCount(*summary.of(&ReplySummary::lateCycles)))));
        }
        if (const auto trips = roundTripAccount(picked.run); trips && trips->silent > 0) {
            parts.prepend(RunTree::tr("%1 silent").arg(trips->silent));
        }
        if (summary.frames) {
            parts << text(
                formatCount(*summary.frames, traitsOf(picked.measurement().metric).itemNoun()));
        }
    }
    if (const std::optional<Verdict> verdict = verdictOf(picked.run)) {
        const QString word = text(std::string(resultKey(verdict->result)));
        parts.prepend(verdict->result == Verdict::Result::fail ? word.toUpper() : word);
    }
    // A run that was cut short has fewer faults, and must not pass for the better one.
    parts.prepend(whole ? QString() : text(runNotes(picked.run)));
    parts.removeAll(QString());
    return parts.join(" · ");
}

/// Without its plan's, which the group has. A monitor's rounds differ only in their local time.
std::string nameInCampaign(const Run& run) {
    const std::string plan = run.campaign ? run.campaign->plan + ", " : "";
    const std::string name = run.name.starts_with(plan) ? run.name.substr(plan.size()) : run.name;
    return run.campaign && run.campaign->round
               ? QDateTime::fromSecsSinceEpoch(run.created / nanosPerSecond)
                         .toString("MM-dd HH:mm · ")
                         .toStdString() +
                     name
               : name;
}

bool haveOneGroup(const Run& one, const Run& other) {
    const auto groupOf = [](const CampaignPlace& place) {
        return std::tuple(std::string_view(place.plan), std::string_view(place.started),
                          place.round.has_value());
    };
    return one.campaign && other.campaign ? groupOf(*one.campaign) == groupOf(*other.campaign)
                                          : !one.campaign && !other.campaign;
}

QString statisticOf(const Picked& picked, SortKey sort) {
    const SortKey key = sort == SortKey::date || sort == SortKey::name ? SortKey::worst : sort;
    const std::optional<double> value = sortStatistic(picked, key);
    if (!value) {
        return {};
    }
    if (key == SortKey::lost || key == SortKey::missed || key == SortKey::frames) {
        return text(formatNumber(*value));
    }
    const char* name = key != SortKey::worst                    ? ""
                       : isLatency(picked.measurement().metric) ? "max "
                                                                : "p-p ";
    return text(name + formatDuration(*value));
}

} // namespace

RunTree::RunTree(RunCatalog& catalog) : catalog_(catalog) {
    connect(&catalog, &RunCatalog::changed, this, &RunTree::regroup);
    connect(&catalog, &RunCatalog::tickedChanged, this, &RunTree::announceChange);
}

void RunTree::arrange(Arrangement arrangement) {
    arrangement_ = std::move(arrangement);
    regroup();
}

void RunTree::regroup() {
    std::vector<const Picked*> shown;
    for (const auto& each : catalog_.all()) {
        if (arrangement_.search.matches(each.second.run)) {
            shown.push_back(&each.second);
        }
    }
    std::ranges::sort(shown,
                      [&](auto* a, auto* b) { return sortsBefore(*a, *b, arrangement_.sort); });
    // A group stands where its first run would.
    std::vector<Group> groups;
    std::map<std::pair<QString, QString>, std::size_t> places;
    const Picked* before = nullptr;
    std::size_t place = 0;
    for (const Picked* each : shown) {
        if (const Picked* last = std::exchange(before, each);
            last != nullptr && haveOneGroup(last->run, each->run)) {
            groups[place].runs.push_back(*each->run.id);
            continue;
        }
        QString title = arrangement_.byCampaign ? tr("Imported") : tr("All runs");
        QString detail;
        if (const auto& campaign = each->run.campaign; campaign && arrangement_.byCampaign) {
            title = campaign->plan.empty() ? tr("Campaign") : text(singleLine(campaign->plan));
            // Each of a monitor's rounds is a campaign, and a year has hundreds.
            detail = campaign->round ? tr("monitor") : text(singleLine(campaign->started));
        }
        place = places.try_emplace({title, detail}, groups.size()).first->second;
        if (place == groups.size()) {
            groups.push_back({title, detail});
        }
        groups[place].runs.push_back(*each->run.id);
    }
    if (groups == groups_) {
        announceChange();
        return;
    }
    beginResetModel();
    groups_ = std::move(groups);
    endResetModel();
}

void RunTree::announceChange() {
    if (!groups_.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, 0));
    }
    for (int row = 0; row < rowCount(); ++row) {
        const QModelIndex group = index(row, 0);
        emit dataChanged(index(0, 0, group), index(rowCount(group) - 1, 0, group));
    }
}

// A run's index holds the row of its group, plus one.
QModelIndex RunTree::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent)
               ? createIndex(row, column, static_cast<quintptr>(parent.row()) + 1)
               : QModelIndex();
}

QModelIndex RunTree::parent(const QModelIndex& index) const {
    return index.isValid() && index.internalId() > 0
               ? createIndex(static_cast<int>(index.internalId()) - 1, 0, quintptr{0})
               : QModelIndex();
}

int RunTree::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid()) {
        return static_cast<int>(groups_.size());
    }
    return runAt(parent)
               ? 0
               : static_cast<int>(groups_.at(static_cast<std::size_t>(parent.row())).runs.size());
}

std::optional<RunId> RunTree::runAt(const QModelIndex& index) const {
    if (!index.isValid() || index.internalId() == 0) {
        return std::nullopt;
    }
    return groups_.at(index.internalId() - 1).runs.at(static_cast<std::size_t>(index.row()));
}

std::vector<RunId> RunTree::runsAt(const QModelIndex& index) const {
    const std::optional<RunId> run = runAt(index);
    return run ? std::vector{*run} : groups_.at(static_cast<std::size_t>(index.row())).runs;
}

QModelIndex RunTree::indexOf(RunId id) const {
    for (int row = 0; row < rowCount(); ++row) {
        const std::vector<RunId>& runs = groups_[static_cast<std::size_t>(row)].runs;
        if (const auto found = std::ranges::find(runs, id); found != runs.end()) {
            return index(static_cast<int>(found - runs.begin()), 0, index(row, 0));
        }
    }
    return {};
}

QString RunTree::groupKey(int row) const {
    const Group& group = groups_.at(static_cast<std::size_t>(row));
    return group.title + '\n' + group.campaign;
}

std::size_t RunTree::shownCount() const {
    std::size_t count = 0;
    for (const Group& group : groups_) {
        count += group.runs.size();
    }
    return count;
}

QVariant RunTree::data(const QModelIndex& index, int role) const {
    if (const std::optional<RunId> id = runAt(index)) {
        // Between a run's going and the regrouping, a view may still ask for it.
        const auto found = catalog_.all().find(*id);
        return found != catalog_.all().end() ? runData(found->second, role) : QVariant();
    }
    return index.isValid() ? groupData(groups_.at(static_cast<std::size_t>(index.row())), role)
                           : QVariant();
}

QVariant RunTree::groupData(const Group& group, int role) const {
    switch (role) {
    case Qt::DisplayRole:
        return group.title;
    case Qt::CheckStateRole: {
        const auto ticked =
            std::ranges::count_if(group.runs, [&](RunId id) { return catalog_.isTicked(id); });
        return ticked == 0                       ? Qt::Unchecked
               : ticked < std::ssize(group.runs) ? Qt::PartiallyChecked
                                                 : Qt::Checked;
    }
    case detailRole:
        return text(formatCount(std::ssize(group.runs), "run")) +
               (group.campaign.isEmpty() ? "" : " · " + group.campaign);
    default:
        return {};
    }
}

QVariant RunTree::runData(const Picked& picked, int role) const {
    const Run& run = picked.run;
    switch (role) {
    case Qt::DisplayRole:
        return text(singleLine(arrangement_.byCampaign ? nameInCampaign(run) : run.name));
    case Qt::AccessibleDescriptionRole:
        return statisticOf(picked, arrangement_.sort) + ", " + detailOf(picked);
    case Qt::CheckStateRole:
        return catalog_.isTicked(*run.id) ? Qt::Checked : Qt::Unchecked;
    case Qt::ToolTipRole:
        return plainToolTip(tr("Run %1: %2\n%3\nStored %4\n%5")
                                .arg(QString::number(number(*run.id)), text(runLabel(run)),
                                     text(run.source), text(formatDate(run.created)),
                                     text(run.notes))
                                .trimmed());
    case detailRole:
        return detailOf(picked);
    case statisticRole:
        return statisticOf(picked, arrangement_.sort);
    case colourRole:
        return runColour(*run.id);
    default:
        return {};
    }
}

bool RunTree::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !index.isValid()) {
        return false;
    }
    const std::vector<RunId> runs = runsAt(index);
    // A group with a run that cannot be ticked is never whole, and must still untick.
    const bool lacksAny = std::ranges::any_of(runs, [&](RunId id) {
        return !catalog_.isTicked(id) && RunCatalog::isComparable(catalog_.all().at(id).run);
    });
    catalog_.setTicked(runs, value.toInt() == Qt::Checked && lacksAny);
    return true;
}

Qt::ItemFlags RunTree::flags(const QModelIndex& index) const {
    return QAbstractItemModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.isValid());
}

} // namespace takt::gui

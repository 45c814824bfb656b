#include "app/gui/runs/run_list_model.h"

#include "app/figures/palette.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "core/analysis/frame_account.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/facts.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/run_tags.h"

namespace takt::gui {
namespace {

/// A campaign's run that measured nothing still has its cell in the grid.
bool isComparable(const Run& run) {
    return !run.measurements.empty() || run.tags.contains("campaign");
}

QString detailOf(const Picked& picked) {
    QStringList parts{text(runNotes(picked.run))};
    if (lacksPeriodicStream(picked.run)) {
        parts << RunListModel::tr("no periodic stream");
    } else if (!picked.run.measurements.empty()) {
        const Summary& summary = picked.measurement().summary;
        std::int64_t lostInAll = 0;
        for (const FrameAccount& account : frameAccounts(picked.run)) {
            lostInAll += account.fates.lost();
        }
        // These first, because a line that is too long loses its end. The name loses its middle.
        if (const auto margin = picked.run.tags.find("margin"); margin != picked.run.tags.end()) {
            parts.prepend(text("margin " + singleLine(margin->second)));
        }
        if (const std::int64_t lost = std::max(lostInAll, summary.lost.value_or(0)); lost > 0) {
            parts.prepend(RunListModel::tr("%1 lost").arg(text(formatCount(lost))));
        }
        if (summary.missedDeadlines > 0) {
            parts.prepend(
                RunListModel::tr("%1 missed").arg(text(formatCount(*summary.missedDeadlines))));
        } else if (summary.lateCycles > 0) {
            parts.prepend(RunListModel::tr("%1 late").arg(text(formatCount(*summary.lateCycles))));
        }
        if (const auto trips = roundTripAccount(picked.run); trips && trips->silent > 0) {
            parts.prepend(RunListModel::tr("%1 silent").arg(trips->silent));
        }
        if (summary.frames) {
            parts << text(formatCount(*summary.frames, "frame"));
        }
    }
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString rangeOf(const Picked& picked) {
    if (picked.run.measurements.empty()) {
        return {};
    }
    const Statistics& statistics = picked.measurement().summary.statistics;
    if (isLatency(picked.measurement().metric) && statistics.max) {
        return RunListModel::tr("max %1").arg(text(formatDuration(*statistics.max)));
    }
    return statistics.range ? text(formatDuration(*statistics.range)) : QString();
}

/// False if there is nothing new in it.
bool takeUp(Picked& known, const Run& run) {
    // A run never starts again, so that is news which was overtaken.
    const bool overtaken = run.state == RunState::running && known.run.state != RunState::running;
    if (overtaken || isUnchanged(known.run, run)) {
        return false;
    }
    // Its measurements were made anew, and the main one is first.
    known = {run};
    return true;
}

} // namespace

int RunListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(runs_.size());
}

const Picked& RunListModel::at(const QModelIndex& index) const {
    return runs_.at(static_cast<std::size_t>(index.row()));
}

QVariant RunListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Run& run = at(index).run;
    switch (role) {
    case Qt::DisplayRole:
        return text(singleLine(run.name));
    case Qt::CheckStateRole:
        return ticked_.contains(*run.id) ? Qt::Checked : Qt::Unchecked;
    case Qt::ToolTipRole:
        return plainToolTip(tr("Run %1: %2\n%3\nStored %4")
                                .arg(QString::number(number(*run.id)), text(runLabel(run)),
                                     text(run.source), text(formatDate(run.created))));
    case detailRole:
        return detailOf(at(index));
    case rangeRole:
        return rangeOf(at(index));
    case colourRole:
        return runColour(*run.id);
    default:
        return {};
    }
}

bool RunListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable)) {
        return false;
    }
    if (value.toInt() == Qt::Checked) {
        ticked_.insert(*at(index).run.id);
    } else {
        ticked_.erase(*at(index).run.id);
    }
    emit dataChanged(index, index, {role});
    emit tickedChanged();
    return true;
}

Qt::ItemFlags RunListModel::flags(const QModelIndex& index) const {
    const bool comparable = index.isValid() && isComparable(at(index).run);
    return QAbstractListModel::flags(index).setFlag(Qt::ItemIsUserCheckable, comparable);
}

std::vector<Picked>::const_iterator RunListModel::placeOf(RunId id) const {
    return std::partition_point(runs_.begin(), runs_.end(),
                                [&](const Picked& each) { return *each.run.id < id; });
}

void RunListModel::merge(const std::vector<Run>& runs) {
    bool tickedRunChanged = false;
    for (const Run& run : runs) {
        const auto row = static_cast<int>(placeOf(run.id.value()) - runs_.begin());
        if (!indexOf(*run.id).isValid()) {
            beginInsertRows({}, row, row);
            runs_.insert(runs_.begin() + row, Picked{run});
            endInsertRows();
        } else if (takeUp(runs_[static_cast<std::size_t>(row)], run)) {
            tickedRunChanged = tickedRunChanged || ticked_.contains(*run.id);
            emit dataChanged(index(row), index(row));
            emit runChanged(index(row));
        }
    }
    if (tickedRunChanged) {
        emit tickedChanged();
    }
}

QModelIndex RunListModel::indexOf(RunId id) const {
    const auto place = placeOf(id);
    const bool found = place != runs_.end() && place->run.id == id;
    return found ? index(static_cast<int>(place - runs_.begin())) : QModelIndex();
}

void RunListModel::pick(RunId id, std::size_t measurement) {
    const QModelIndex row = indexOf(id);
    runs_.at(static_cast<std::size_t>(row.row())).index = measurement;
    emit dataChanged(row, row);
    if (ticked_.contains(id)) {
        emit tickedChanged();
    }
}

void RunListModel::setTicked(const std::vector<Run>& runs, bool untickOthers) {
    if (untickOthers) {
        ticked_.clear();
    }
    for (const Run& run : runs) {
        if (isComparable(run)) {
            ticked_.insert(run.id.value());
        }
    }
    if (!runs_.empty()) {
        emit dataChanged(index(0), index(rowCount() - 1), {Qt::CheckStateRole});
    }
    emit tickedChanged();
}

std::vector<Run> RunListModel::campaignAt(const QModelIndex& index) const {
    std::vector<Run> all;
    std::ranges::transform(runs_, std::back_inserter(all), &Picked::run);
    return campaignOf(at(index).run, std::move(all));
}

std::vector<Picked> RunListModel::ticked() const {
    std::vector<Picked> runs;
    for (const RunId id : ticked_) {
        runs.push_back(at(indexOf(id)));
    }
    return runs;
}

} // namespace takt::gui

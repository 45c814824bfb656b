#include "app/gui/runs/run_catalog.h"

#include "app/gui/preferences.h"
#include "app/gui/shared/run_facts.h"
#include "core/measure/campaigns.h"
#include "core/tables/facts.h"

#include <QSettings>
#include <algorithm>

namespace takt::gui {
namespace {

/// False if there is nothing new in it.
bool takeUp(Picked& known, const Run& run) {
    // A run never starts again, so that is news which was overtaken.
    const bool overtaken = run.state == RunState::running && known.run.state != RunState::running;
    // Its analysis is known here, and could not be stored, or was stored just after the listing.
    if (run.awaitsAnalysis && !known.run.awaitsAnalysis && known.run.state != RunState::running &&
        known.run.revision >= run.revision) {
        Run labelled = known.run;
        std::tie(labelled.name, labelled.tags, labelled.notes, labelled.limits) =
            std::tie(run.name, run.tags, run.notes, run.limits);
        return takeUp(known, labelled);
    }
    if (overtaken || isUnchanged(known.run, run)) {
        return false;
    }
    const bool sameList = std::ranges::equal(known.run.measurements, run.measurements, {},
                                             &Measurement::name, &Measurement::name);
    known = {run, sameList ? known.index : 0};
    return true;
}

} // namespace

RunCatalog::RunCatalog(const std::string& workspace)
    : settingsKey_(workspaceKey("streams", workspace)),
      chosen_(QSettings().value(settingsKey_).toMap()) {}

std::size_t RunCatalog::rememberedIn(const Run& run) const {
    const QString name = chosen_.value(QString::number(number(run.id.value()))).toString();
    const auto found =
        name.isEmpty() ? run.measurements.end()
                       : std::ranges::find(run.measurements, name.toStdString(), measurementTitle);
    return found != run.measurements.end()
               ? static_cast<std::size_t>(found - run.measurements.begin())
               : 0;
}

bool RunCatalog::isComparable(const Run& run) {
    return !run.measurements.empty() || run.campaign;
}

void RunCatalog::merge(std::vector<Run> runs) {
    const std::size_t before = runs_.size();
    std::vector<RunId> altered;
    for (Run& run : runs) {
        const RunId id = run.id.value();
        if (const auto known = runs_.find(id); known == runs_.end()) {
            const std::size_t index = rememberedIn(run);
            runs_[id] = {std::move(run), index};
        } else if (takeUp(known->second, run)) {
            known->second.index =
                known->second.index > 0 ? known->second.index : rememberedIn(known->second.run);
            altered.push_back(id);
        }
    }
    if (runs_.size() != before || !altered.empty()) {
        emit changed();
    }
    for (const RunId id : altered) {
        emit runChanged(id);
    }
    if (std::ranges::any_of(altered, [&](RunId id) { return isTicked(id); })) {
        emit tickedChanged();
    }
}

void RunCatalog::replace(std::vector<Run> runs) {
    std::vector<RunId> gone;
    for (const auto& known : runs_) {
        if (!std::ranges::binary_search(runs, std::optional(known.first), {}, &Run::id)) {
            gone.push_back(known.first);
        }
    }
    remove(gone);
    merge(std::move(runs));
}

void RunCatalog::remove(const std::vector<RunId>& ids) {
    if (ids.empty()) {
        return;
    }
    setTicked(ids, false);
    for (const RunId id : ids) {
        runs_.erase(id);
    }
    emit changed();
}

void RunCatalog::pick(RunId id, std::size_t measurement) {
    runs_.at(id).index = measurement;
    chosen_[QString::number(number(id))] =
        QString::fromStdString(measurementTitle(runs_.at(id).measurement()));
    QSettings().setValue(settingsKey_, chosen_);
    emit changed();
    emit runChanged(id);
    if (isTicked(id)) {
        emit tickedChanged();
    }
}

void RunCatalog::setTicked(const std::vector<RunId>& ids, bool ticked) {
    const std::size_t before = ticked_.size();
    for (const RunId id : ids) {
        if (!ticked) {
            ticked_.erase(id);
        } else if (runs_.contains(id) && isComparable(runs_.at(id).run)) {
            ticked_.insert(id);
        }
    }
    if (ticked_.size() != before) {
        emit tickedChanged();
    }
}

void RunCatalog::tickOnly(const std::vector<RunId>& ids) {
    {
        const QSignalBlocker once(this);
        ticked_.clear();
        setTicked(ids, true);
    }
    emit tickedChanged();
}

std::vector<Picked> RunCatalog::ticked() const {
    std::vector<Picked> runs;
    for (const RunId id : ticked_) {
        runs.push_back(runs_.at(id));
    }
    return runs;
}

std::vector<Run> RunCatalog::campaignOf(RunId id) const {
    std::vector<Run> candidates;
    for (const auto& each : runs_) {
        if (sameCampaign(each.second.run, runs_.at(id).run)) {
            candidates.push_back(each.second.run);
        }
    }
    return candidates;
}

std::optional<RunId> RunCatalog::predecessorOf(RunId id) const {
    const auto found = std::find_if(
        std::make_reverse_iterator(runs_.find(id)), runs_.rend(), [&](const auto& each) {
            return each.second.run.name == runs_.at(id).run.name && isMeasured(each.second);
        });
    return found != runs_.rend() ? std::optional(found->first) : std::nullopt;
}

} // namespace takt::gui

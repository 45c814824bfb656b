#pragma once

#include "core/model/run.h"

#include <QObject>

#include <QVariantMap>
#include <set>

namespace takt::gui {

/// The workspace's runs, each with the measurement last chosen in it, and which are ticked.
class RunCatalog : public QObject {
    Q_OBJECT

public:
    /// What is chosen is remembered for the next window on that workspace.
    explicit RunCatalog(const std::string& workspace);

    const std::map<RunId, Picked>& all() const { return runs_; }

    /// Adds those that it does not have yet, and takes up those that have changed.
    void merge(std::vector<Run> runs);
    /// And forgets the others.
    void replace(std::vector<Run> runs);
    void remove(const std::vector<RunId>& ids);
    void pick(RunId id, std::size_t measurement);

    /// A campaign's run that measured nothing still has its cell in the grid.
    static bool isComparable(const Run& run);
    bool isTicked(RunId id) const { return ticked_.contains(id); }
    void setTicked(const std::vector<RunId>& ids, bool ticked);
    void tickOnly(const std::vector<RunId>& ids);
    std::vector<Picked> ticked() const;

    std::vector<Run> campaignOf(RunId id) const;
    /// The latest earlier run of the same name.
    std::optional<RunId> predecessorOf(RunId id) const;

signals:
    /// Any run came, went or changed.
    void changed();
    void runChanged(takt::RunId id);
    void tickedChanged();

private:
    std::size_t rememberedIn(const Run& run) const;

    QString settingsKey_;
    /// The name of the measurement, by the run's id.
    QVariantMap chosen_;
    std::map<RunId, Picked> runs_;
    std::set<RunId> ticked_;
};

} // namespace takt::gui

#pragma once

#include "core/model/run.h"

#include <QAbstractListModel>

#include <set>

namespace takt::gui {

/// The workspace's runs, oldest first, with those ticked for comparing.
class RunListModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role {
        /// Its origin and state where they need saying, and its size.
        detailRole = Qt::UserRole,
        /// Max − min of its picked measurement, or the max if that is a latency.
        rangeRole,
        colourRole
    };

    using QAbstractListModel::QAbstractListModel;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    /// Adds those that it does not have yet, and takes up those that have changed.
    void merge(const std::vector<Run>& runs);
    QModelIndex indexOf(RunId id) const;
    /// The run, and the measurement that was last chosen in it.
    const Picked& at(const QModelIndex& index) const;
    void pick(RunId id, std::size_t measurement);

    void setTicked(const std::vector<Run>& runs, bool untickOthers);
    std::vector<Picked> ticked() const;
    /// The runs of the same campaign as that one.
    std::vector<Run> campaignAt(const QModelIndex& index) const;

signals:
    void tickedChanged();
    void runChanged(const QModelIndex& index);

private:
    std::vector<Picked>::const_iterator placeOf(RunId id) const;

    std::vector<Picked> runs_;
    std::set<RunId> ticked_;
};

} // namespace takt::gui

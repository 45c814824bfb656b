#pragma once

#include "app/gui/runs/run_catalog.h"
#include "core/workbench/run_search.h"

#include <QAbstractItemModel>

namespace takt::gui {

/// The catalog as the list shows it: searched, sorted, and in groups that each have runs.
class RunTree : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Role {
        /// Its origin, state and troubles where they need saying, and its size.
        detailRole = Qt::UserRole,
        /// The statistic that the list is sorted by, or else the one that it is judged by.
        statisticRole,
        /// Of a run only.
        colourRole
    };

    struct Arrangement {
        RunSearch search;
        SortKey sort = SortKey::date;
        bool byCampaign = true;
    };

    explicit RunTree(RunCatalog& catalog);

    void arrange(Arrangement arrangement);

    /// Invalid if it is not shown.
    QModelIndex indexOf(RunId id) const;
    /// Empty for a group.
    std::optional<RunId> runAt(const QModelIndex& index) const;
    /// A group's, or the one.
    std::vector<RunId> runsAt(const QModelIndex& index) const;
    /// Tells a group from every other, whatever its place.
    QString groupKey(int row) const;
    std::size_t shownCount() const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return 1; }
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    struct Group {
        QString title;
        QString campaign;
        std::vector<RunId> runs;

        bool operator==(const Group&) const = default;
    };

    void regroup();
    void announceChange();
    QVariant groupData(const Group& group, int role) const;
    QVariant runData(const Picked& picked, int role) const;

    RunCatalog& catalog_;
    Arrangement arrangement_;
    std::vector<Group> groups_;
};

} // namespace takt::gui

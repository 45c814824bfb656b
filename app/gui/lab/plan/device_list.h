#pragma once

#include "core/lab/plan/plan.h"

#include <QWidget>

class QPushButton;

namespace takt::gui {

class PlanDocument;
class TableView;

/// The plan's devices, to add, change, remove and check one by one.
class DeviceList : public QWidget {
    Q_OBJECT

public:
    explicit DeviceList(PlanDocument& document);

    void allowChecks(bool allowed);

signals:
    void checkWanted(const std::string& device);

private:
    std::string selected() const;
    /// An empty name adds one.
    void askAbout(const std::string& name);
    void remove();
    void refresh();

    PlanDocument& document_;
    TableView* table_;
    QPushButton* change_;
    QPushButton* remove_;
    QPushButton* check_;
    std::vector<std::string> names_;
    bool checksAllowed_ = true;
};

} // namespace takt::gui

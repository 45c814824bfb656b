#pragma once

#include "app/gui/lab/plan/field_row.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace takt::gui {

class PlanDocument;

/// The plan's common keys. It keeps nothing: it shows the document's text, and edits that.
class PlanForm : public QWidget {
    Q_OBJECT

public:
    /// `devices` is placed below the name.
    PlanForm(PlanDocument& document, QWidget* devices);

private:
    QWidget* makeGroup(Field::Group group);
    QLayout* makeConfigurations();
    std::optional<std::string> configuration() const;
    void askForConfiguration();
    void arrangeRows();
    void refresh();

    PlanDocument& document_;
    QComboBox* configurations_;
    QPushButton* remove_;
    QLabel* tuningTitle_;
    QWidget* tuning_ = nullptr;
    std::vector<FieldRow> rows_;
};

} // namespace takt::gui

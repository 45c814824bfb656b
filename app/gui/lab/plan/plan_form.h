#pragma once

#include "app/gui/lab/plan/field_row.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QScrollArea;
class QToolButton;

namespace takt::gui {

class NamePicker;
class PlanDiagram;
class PlanDocument;

/// Every key of a plan. It keeps nothing: it shows the document's text, and edits that.
class PlanForm : public QWidget {
    Q_OBJECT

public:
    PlanForm(PlanDocument& document, QWidget* devices);

    /// The plan's error, by the name of its field. Empty if the form has no field for it.
    QString errorWords() const;
    /// Opens its scope and its part, and puts the cursor there.
    void goToError();

private:
    struct Part {
        QToolButton* heading = nullptr;
        QWidget* body = nullptr;
        QGridLayout* grid = nullptr;
        /// The names of its fields, as they are laid out.
        QStringList shown;

        void open(bool opened) const;
    };

    QWidget* makeParts(QWidget* devices);
    void connectPicker(NamePicker& picker, const std::string& table);
    FormScope scope() const;
    std::optional<std::pair<FormScope, Field>> errorField() const;
    const FieldRow& rowFor(const Field& field);
    /// To that field in the scope that is now chosen.
    void write(const Field& shown, const QString& value);
    void showPickers(const lab::PlanText& toml);
    void arrange(Part& part, const QStringList& names);
    void openPartsInUse();
    void refresh();

    PlanDocument& document_;
    PlanDiagram* diagram_;
    NamePicker* configurations_;
    NamePicker* loads_;
    NamePicker* streams_;
    QComboBox* tuned_;
    QWidget* noLoad_;
    QScrollArea* scroll_;
    std::map<lab::PlanKey::Part, Part> parts_;
    std::map<QString, FieldRow> rows_;
};

} // namespace takt::gui

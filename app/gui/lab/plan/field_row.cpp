#include "app/gui/lab/plan/field_row.h"

#include "app/gui/shared/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QWheelEvent>

namespace takt::gui {
namespace {

using Kind = Field::Kind;
using Edited = std::function<void(const QString&)>;

constexpr const char* beingTyped = "beingTyped";

/// Scrolling the form must not change the plan.
class Choice final : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QWidget* makeControl(const Field& field, const Edited& edited) {
    if (field.kind == Kind::flag || field.kind == Kind::table) {
        auto* box = new QCheckBox(QObject::tr(field.label));
        QObject::connect(box, &QCheckBox::clicked, box,
                         [edited](bool on) { edited(on ? "true" : "false"); });
        return box;
    }
    if (field.kind == Kind::word || field.kind == Kind::device) {
        auto* choice = new Choice;
        choice->setFocusPolicy(Qt::StrongFocus);
        QObject::connect(choice, &QComboBox::activated, choice,
                         [edited, choice] { edited(choice->currentData().toString()); });
        return choice;
    }
    auto* line = new QLineEdit;
    // An emptied field loses its key only once it is left, so that retyping keeps the key's place.
    QObject::connect(line, &QLineEdit::textEdited, line, [edited, line](const QString& words) {
        if (!words.trimmed().isEmpty()) {
            line->setProperty(beingTyped, true);
            edited(words.trimmed());
            line->setProperty(beingTyped, false);
        }
    });
    QObject::connect(line, &QLineEdit::editingFinished, line, [edited, line] {
        if (line->isModified() && line->text().trimmed().isEmpty()) {
            line->setModified(false);
            edited({});
        }
    });
    return line;
}

void showChoice(QComboBox& choice, const Field& field, const QString& value,
                const QStringList& devices) {
    choice.clear();
    QStringList words =
        field.kind == Kind::device ? QStringList{""} + devices : QString(field.usual).split(' ');
    if (!value.isEmpty() && !words.contains(value)) {
        words << value;
    }
    for (const QString& word : words) {
        choice.addItem(word.isEmpty() ? QObject::tr("none") : word, word);
    }
    choice.setCurrentIndex(std::max(0, choice.findData(value)));
}

} // namespace

FieldRow::FieldRow(const Field& field, const Edited& edited)
    : field_(&field), control_(makeControl(field, edited)) {
    control_->setAccessibleName(QObject::tr(field.label));
    control_->setToolTip(plainToolTip(QObject::tr(field.help)));
    if (qobject_cast<QCheckBox*>(control_) == nullptr) {
        control_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        label_ = plainLabel(QObject::tr(field.label));
        label_->setBuddy(control_);
    }
}

void FieldRow::show(const FieldState& state, const QStringList& devices,
                    bool inConfiguration) const {
    if (auto* box = qobject_cast<QCheckBox*>(control_)) {
        box->setChecked(state.value == "true");
        box->setEnabled(!state.beyondForm);
        box->setText(QObject::tr(field_->label) +
                     (state.beyondForm ? QObject::tr(": several, see the text") : QString()));
    } else if (auto* choice = qobject_cast<QComboBox*>(control_)) {
        showChoice(*choice, *field_, state.value, devices);
    } else if (auto* line = qobject_cast<QLineEdit*>(control_)) {
        const bool inherited = !state.own && !state.value.isEmpty();
        line->setPlaceholderText(inherited ? state.value : QObject::tr(field_->usual));
        // Not under the user's fingers: "2, " is written as [2].
        if (!line->property(beingTyped).toBool()) {
            line->setText(state.own ? state.value : QString());
            line->setCursorPosition(0);
        }
    }
    QWidget* named = label_ != nullptr ? label_ : control_;
    QFont font = named->font();
    font.setBold(inConfiguration && state.own);
    named->setFont(font);
    named->setVisible(state.applies);
    control_->setVisible(state.applies);
}

} // namespace takt::gui

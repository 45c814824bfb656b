#include "app/gui/lab/plan/field_row.h"

#include "app/gui/lab/plan/device_box.h"
#include "app/gui/shared/labels.h"

#include <QApplication>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QToolButton>

namespace takt::gui {
namespace {

using Control = lab::PlanKey::Control;
using Edited = std::function<void(const QString&)>;

constexpr const char* beingTyped = "beingTyped";

void listenTo(QLineEdit* line, const Edited& edited) {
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
}

QWidget* makeChoice(Control control, const Edited& edited,
                    const std::function<lab::DevicePlan()>& where) {
    using enum lab::PlanKey::Control;
    const bool ofDevice = control == cpu || control == cpus || control == interface;
    Choice* choice = ofDevice ? new DeviceBox(control == interface ? DeviceBox::Offer::interfaces
                                                                   : DeviceBox::Offer::cpus,
                                              where)
                              : new Choice;
    if (ofDevice || control == devices) {
        choice->setEditable(true);
        choice->setInsertPolicy(QComboBox::NoInsert);
        choice->setCompleter(nullptr);
        listenTo(choice->lineEdit(), edited);
    }
    QObject::connect(choice, &QComboBox::activated, choice, [edited, choice] {
        edited(choice->isEditable() ? choice->currentText() : choice->currentData().toString());
    });
    return choice;
}

QWidget* makeControl(const Field& field, const Edited& edited,
                     const std::function<lab::DevicePlan()>& where) {
    using enum lab::PlanKey::Control;
    const Control control = field.key->control;
    if (control == flag || control == table) {
        auto* box = new QCheckBox(field.key->label);
        QObject::connect(box, &QCheckBox::clicked, box,
                         [edited](bool on) { edited(on ? "true" : "false"); });
        return box;
    }
    if (control == tables) {
        auto* button = new QToolButton;
        button->setText((field.item ? QObject::tr("Remove %1") : QObject::tr("Add %1"))
                            .arg(field.name.section(": ", -1).toLower()));
        QObject::connect(button, &QToolButton::clicked, button, [edited] { edited({}); });
        return button;
    }
    if (control == lines) {
        auto* area = new QPlainTextEdit;
        area->setTabChangesFocus(true);
        area->setFixedHeight(3 * area->fontMetrics().height());
        QObject::connect(area, &QPlainTextEdit::textChanged, area, [edited, area] {
            area->setProperty(beingTyped, true);
            edited(area->toPlainText().trimmed());
            area->setProperty(beingTyped, false);
        });
        return area;
    }
    if (control != lab::PlanKey::Control::text && control != number && control != list &&
        control != command && control != pairs) {
        return makeChoice(control, edited, where);
    }
    auto* line = new QLineEdit;
    listenTo(line, edited);
    return line;
}

void showChoice(QComboBox& choice, const Field& field, const QStringList& devices) {
    const Control control = field.key->control;
    QStringList words = control == Control::device    ? QStringList{""} + devices
                        : control == Control::setting ? QStringList{"", "true", "false"}
                                                      : text(field.key->usual).split(' ');
    if (!field.value.isEmpty() && !words.contains(field.value)) {
        words << field.value;
    }
    const QMap<QString, QString> settings{
        {"", QObject::tr("as it is")}, {"true", QObject::tr("on")}, {"false", QObject::tr("off")}};
    choice.clear();
    for (const QString& word : words) {
        choice.addItem(control == Control::setting ? settings.value(word, word)
                       : word.isEmpty()            ? QObject::tr("none")
                                                   : word,
                       word);
    }
    choice.setCurrentIndex(std::max(0, choice.findData(field.value)));
}

void showLine(QLineEdit& line, const Field& field) {
    line.setPlaceholderText(!field.own && !field.value.isEmpty() ? field.value
                                                                 : text(field.key->usual));
    // Not under the user's fingers: "2, " is written as 2.
    if (const QString own = field.own ? field.value : QString();
        !line.property(beingTyped).toBool() && own != line.text()) {
        line.setText(own);
        line.setCursorPosition(0);
    }
}

void showValue(QWidget* control, const Field& field, const QStringList& devices) {
    if (auto* box = qobject_cast<QCheckBox*>(control)) {
        box->setChecked(field.value == "true");
    } else if (auto* choice = qobject_cast<QComboBox*>(control);
               choice != nullptr && choice->isEditable()) {
        if (field.key->control == Control::devices &&
            !choice->lineEdit()->property(beingTyped).toBool()) {
            choice->clear();
            choice->addItems(devices.size() > 1 ? devices + QStringList{devices.join(", ")}
                                                : devices);
            choice->setCurrentIndex(-1);
        }
        showLine(*choice->lineEdit(), field);
    } else if (choice != nullptr) {
        showChoice(*choice, field, devices);
    } else if (auto* line = qobject_cast<QLineEdit*>(control)) {
        showLine(*line, field);
    } else if (auto* area = qobject_cast<QPlainTextEdit*>(control);
               area != nullptr && !area->property(beingTyped).toBool()) {
        const QSignalBlocker quiet(area);
        area->setPlaceholderText(text(field.key->usual));
        area->setPlainText(field.value);
    }
}

} // namespace

FieldRow::FieldRow(const Field& field, QWidget* parent, const Edited& edited,
                   const std::function<lab::DevicePlan()>& device)
    : control_(makeControl(field, edited, device)) {
    constexpr std::size_t mostInHalfLine = 13;
    const lab::PlanKey& key = *field.key;
    wide_ = key.control == Control::table || key.control == Control::tables ||
            key.name() == "name" ||
            (key.control != Control::word && key.usual.size() > mostInHalfLine);
    control_->setParent(parent);
    control_->setAccessibleName(field.name);
    if (qobject_cast<QAbstractButton*>(control_) == nullptr) {
        control_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        label_ = plainLabel(key.label);
        label_->setBuddy(control_);
    } else if (key.control == Control::tables && field.item) {
        label_ = plainLabel(field.name.section(": ", -1), 1, QFont::DemiBold);
    }
    if (label_ != nullptr) {
        label_->setParent(parent);
    }
}

void FieldRow::show(const Field& field, const QStringList& devices, bool inScope,
                    const QString& fault) const {
    showValue(control_, field, devices);
    QWidget* named = label_ != nullptr ? label_ : control_;
    if (field.key->control != Control::tables) {
        QFont font = named->font();
        font.setBold(inScope && field.own);
        named->setFont(font);
    }
    QPalette marked;
    if (!fault.isEmpty()) {
        const QPalette usual = QApplication::palette();
        const bool dark = themeOf(usual).isDark();
        for (const QPalette::ColorRole role : {QPalette::Base, QPalette::Button}) {
            marked.setColor(role, QColor(dark ? 0x5C2624 : 0xFBD9D5));
        }
        marked.setColor(QPalette::WindowText, alarmColour(usual));
    }
    control_->setPalette(marked);
    named->setPalette(marked);
    control_->setAccessibleDescription(fault);
    control_->setToolTip(fault.isEmpty() && *field.key->help == '\0'
                             ? QString()
                             : plainToolTip(fault.isEmpty() ? field.key->help : fault));
    named->show();
    control_->show();
}

void FieldRow::hide() const {
    control_->hide();
    if (label_ != nullptr) {
        label_->hide();
    }
}

} // namespace takt::gui

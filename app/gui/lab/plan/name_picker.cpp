#include "app/gui/lab/plan/name_picker.h"

#include "app/gui/lab/plan/device_box.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <QHBoxLayout>
#include <QLineEdit>
#include <QToolButton>

namespace takt::gui {

NamePicker::NamePicker(const QString& noun, const QString& example)
    : noun_(noun), names_(new Choice), remove_(new QToolButton) {
    names_->setAccessibleName(text(capitalised(noun.toStdString())));
    names_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    names_->setToolTip(
        tr("Changes go to the %1 that is chosen here. What it sets itself is in bold.").arg(noun));
    auto* add = new QToolButton;
    add->setText(tr("Add %1…").arg(noun));
    remove_->setText(tr("Remove"));
    remove_->setAccessibleName(tr("Remove %1").arg(noun));
    connect(names_, &QComboBox::activated, this, &NamePicker::picked);
    connect(add, &QToolButton::clicked, this, [this, example] { askForName(example); });
    connect(remove_, &QToolButton::clicked, this, [this] {
        const std::string name = chosen().value();
        askQuestion(this, tr("Remove the %1 “%2”, with all that it sets?").arg(noun_, text(name)),
                    {{tr("&Remove it"), [this, name] { emit removalWanted(name); }}});
    });
    add->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Add configuration…")) + 16);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(4);
    line->addWidget(names_, 1);
    line->addWidget(add);
    line->addWidget(remove_);
}

std::optional<std::string> NamePicker::chosen() const {
    return names_->currentIndex() > 0 ? std::optional(names_->currentText().toStdString())
                                      : std::nullopt;
}

void NamePicker::choose(const std::optional<std::string>& name) {
    names_->setCurrentIndex(name ? std::max(0, names_->findData(text(*name))) : 0);
    remove_->setEnabled(chosen().has_value());
}

void NamePicker::setNames(const std::vector<std::string>& names) {
    const std::optional<std::string> before = chosen();
    names_->clear();
    names_->addItem((names.empty() ? tr("No %1s yet") : tr("All %1s")).arg(noun_));
    for (const std::string& name : names) {
        names_->addItem(text(name), text(name));
    }
    choose(before);
}

void NamePicker::askForName(const QString& example) {
    auto* dialog = new FormDialog(this, tr("Add a %1").arg(noun_));
    auto* name = new QLineEdit;
    name->setPlaceholderText(tr("Such as %1").arg(example));
    dialog->addRow(tr("%1's &name").arg(names_->accessibleName()), name);
    dialog->ask(tr("Add"), [this, name] {
        const QString typed = name->text().trimmed();
        if (typed.isEmpty() || names_->findData(typed) >= 0) {
            throw InputError(tr("Give it a name that no other has.").toStdString());
        }
        emit addWanted(typed.toStdString());
        choose(typed.toStdString());
        emit picked();
    });
}

} // namespace takt::gui

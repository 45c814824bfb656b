#include "app/gui/lab/plan/plan_form.h"

#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "core/model/error.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include <map>

namespace takt::gui {
namespace {

using Group = Field::Group;

QLabel* title(const QString& words) {
    QLabel* label = plainLabel(words, 1, QFont::DemiBold);
    label->setContentsMargins(0, 6, 0, 0);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

void write(PlanDocument& document, const std::optional<std::string>& configuration,
           const Field& field, const QString& value, QWidget* parent) {
    try {
        if (const lab::PlanText* toml = document.toml()) {
            document.edit(PlanScope(*toml, configuration).write(field, value));
        }
    } catch (const InputError&) {
        askQuestion(
            parent,
            PlanForm::tr("The form cannot change %1 as it is written. Change it in the text.")
                .arg(field.label),
            {});
    }
}

} // namespace

PlanForm::PlanForm(PlanDocument& document, QWidget* devices)
    : document_(document), configurations_(new QComboBox), remove_(new QPushButton(tr("Remove"))),
      tuningTitle_(title({})) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->setSpacing(4);
    layout->addWidget(makeGroup(Group::plan));
    layout->addWidget(devices);
    layout->addWidget(makeGroup(Group::capture));
    layout->addWidget(title(tr("Test")));
    layout->addLayout(makeConfigurations());
    layout->addWidget(makeGroup(Group::test));
    layout->addWidget(tuningTitle_);
    tuning_ = makeGroup(Group::tuning);
    layout->addWidget(tuning_);
    layout->addStretch();

    connect(&document_, &PlanDocument::changed, this, &PlanForm::refresh);
    refresh();
}

QWidget* PlanForm::makeGroup(Group group) {
    auto* box = new QWidget;
    auto* grid = new QGridLayout(box);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance(tr("FIFO priority")) + 10);
    grid->setColumnStretch(1, 1);
    grid->setColumnStretch(3, 1);
    for (const Field& field : planFields()) {
        if (field.group != group) {
            continue;
        }
        const FieldRow& row = rows_.emplace_back(field, [this, &field](const QString& value) {
            write(document_, configuration(), field, value, this);
            // Also if nothing changed, so that the control shows what is in force.
            refresh();
        });
        for (QWidget* part : std::initializer_list<QWidget*>{row.label(), row.control()}) {
            if (part != nullptr) {
                part->setParent(box);
            }
        }
    }
    return box;
}

/// Those that apply, two to a line. A table's switch and the name have a line of their own.
void PlanForm::arrangeRows() {
    std::map<Group, int> places;
    for (const FieldRow& row : rows_) {
        auto* grid = static_cast<QGridLayout*>(row.control()->parentWidget()->layout());
        grid->removeWidget(row.control());
        if (row.label() != nullptr) {
            grid->removeWidget(row.label());
        }
        if (row.control()->isHidden()) {
            continue;
        }
        int& place = places[row.field().group];
        const bool wholeLine = row.field().kind == Field::Kind::table || &row == &rows_.front();
        place += wholeLine ? place % 2 : 0;
        const int column = place % 2 * 2;
        const int span = wholeLine ? 4 : 2;
        if (row.label() != nullptr) {
            grid->addWidget(row.label(), place / 2, column);
            grid->addWidget(row.control(), place / 2, column + 1, 1, span - 1);
        } else {
            grid->addWidget(row.control(), place / 2, column, 1, span);
        }
        place += wholeLine ? 2 : 1;
    }
}

QLayout* PlanForm::makeConfigurations() {
    configurations_->setAccessibleName(tr("Configuration"));
    configurations_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    configurations_->setToolTip(tr("Each configuration is a run. What it sets itself is in bold."));
    connect(configurations_, &QComboBox::activated, this, &PlanForm::refresh);
    auto* add = new QPushButton(tr("Add configuration…"));
    connect(add, &QPushButton::clicked, this, &PlanForm::askForConfiguration);
    remove_->setAccessibleName(tr("Remove configuration"));
    connect(remove_, &QPushButton::clicked, this, [this] {
        if (const std::optional<std::string> name = configuration()) {
            document_.edit(document_.toml()->without({"configurations", *name}));
        }
    });
    auto* line = new QHBoxLayout;
    line->addWidget(configurations_, 1);
    line->addWidget(add);
    line->addWidget(remove_);
    return line;
}

std::optional<std::string> PlanForm::configuration() const {
    return configurations_->currentIndex() > 0
               ? std::optional(configurations_->currentText().toStdString())
               : std::nullopt;
}

void PlanForm::askForConfiguration() {
    auto* dialog = new FormDialog(this, tr("Add a configuration"));
    auto* name = new QLineEdit;
    name->setPlaceholderText(tr("It names the run, such as etf or normal"));
    dialog->addRow(tr("Configuration's &name"), name);
    dialog->ask(tr("Add"), [this, name] {
        const lab::KeyPath path{"configurations", name->text().trimmed().toStdString()};
        if (path[1].empty() || document_.toml()->kind(path) != lab::PlanText::Kind::absent) {
            throw InputError(tr("Give it a name that no other has.").toStdString());
        }
        document_.edit(document_.toml()->with(path, "{}"));
        configurations_->setCurrentText(text(path[1]));
        refresh();
    });
}

void PlanForm::refresh() {
    const lab::PlanText* toml = document_.toml();
    setEnabled(toml != nullptr);
    if (toml == nullptr) {
        return;
    }
    const std::optional<std::string> chosen = configuration();
    const std::vector<std::string> names = toml->keys({"configurations"});
    configurations_->clear();
    configurations_->addItem(names.empty() ? tr("The plan itself") : tr("All configurations"));
    for (const std::string& name : names) {
        configurations_->addItem(text(name));
        if (name == chosen) {
            configurations_->setCurrentIndex(configurations_->count() - 1);
        }
    }
    remove_->setEnabled(configuration().has_value());

    QStringList devices;
    for (const std::string& name : toml->keys({"devices"})) {
        devices << text(name);
    }
    const PlanScope scope(*toml, configuration());
    for (const FieldRow& row : rows_) {
        const bool varies = row.field().group == Group::test || row.field().group == Group::tuning;
        row.show(scope.read(row.field()), devices, varies && configuration());
    }
    arrangeRows();
    const QString sender = text(scope.sender());
    tuningTitle_->setText(sender.isEmpty() ? tr("Tuning: choose a sender first")
                                           : tr("Tuning of %1").arg(sender));
    tuning_->setEnabled(!sender.isEmpty());
}

} // namespace takt::gui

#include "app/gui/lab/plan/plan_form.h"

#include "app/gui/lab/plan/device_box.h"
#include "app/gui/lab/plan/field_edits.h"
#include "app/gui/lab/plan/name_picker.h"
#include "app/gui/lab/plan/plan_diagram.h"
#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"

#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>

#include <array>

namespace takt::gui {
namespace {

using PartId = lab::PlanKey::Part;

QString partTitle(PartId part) {
    constexpr std::array titles{"Plan",
                                "Devices",
                                "Test",
                                "Frames",
                                "Thread",
                                "Capture",
                                "Queues and shapers",
                                "Clocks",
                                "CPUs and interrupts",
                                "NIC and VLAN",
                                "Kernel and own commands",
                                "Load",
                                "Sweep",
                                "Limits",
                                "Tracing and counters",
                                "Monitoring"};
    return titles.at(static_cast<std::size_t>(part));
}

bool isOpenAtFirst(PartId part) {
    return part <= PartId::capture;
}

/// The reader speaks of the text, where a field has no quotes.
QString faultWords(const Field& field, const lab::KeyError& error) {
    return field.name + " " +
           QString::fromUtf8(error.fault())
               .remove(" and in quotes")
               .remove(", in quotes")
               .remove(" in quotes")
               .remove(", without quotes");
}

} // namespace

PlanForm::PlanForm(PlanDocument& document, QWidget* devices)
    : document_(document), diagram_(new PlanDiagram),
      configurations_(new NamePicker(tr("configuration"), tr("etf or normal"))),
      loads_(new NamePicker(tr("load"), tr("idle or stress"))),
      streams_(new NamePicker(tr("stream"), tr("video"))), tuned_(new Choice),
      noLoad_(quietLabel(tr("Add a load above, or choose one there."))), scroll_(new QScrollArea) {
    tuned_->setAccessibleName(tr("Tuned device"));
    tuned_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    scroll_->setFocusPolicy(Qt::NoFocus);
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setWidget(makeParts(devices));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(diagram_);
    layout->addWidget(configurations_);
    layout->addWidget(loads_);
    layout->addWidget(scroll_, 1);

    connectPicker(*configurations_, "configurations");
    connectPicker(*loads_, "loads");
    connectPicker(*streams_, "streams");
    connect(tuned_, &QComboBox::activated, this, &PlanForm::refresh);
    connect(&document_, &PlanDocument::changed, this, &PlanForm::refresh);
    connect(&document_, &PlanDocument::replaced, this, [this] {
        for (NamePicker* picker : {configurations_, loads_, streams_}) {
            picker->choose({});
        }
        tuned_->clear();
        refresh();
        openPartsInUse();
        scroll_->ensureVisible(0, 0);
    });
    refresh();
}

QWidget* PlanForm::makeParts(QWidget* devices) {
    auto* all = new QWidget;
    auto* layout = new QVBoxLayout(all);
    layout->setContentsMargins(0, 0, 6, 6);
    layout->setSpacing(2);
    const std::map<PartId, QWidget*> extras{
        {PartId::devices, devices}, {PartId::test, streams_}, {PartId::loads, noLoad_}};
    for (int place = 0; place <= static_cast<int>(PartId::schedule); ++place) {
        const auto id = static_cast<PartId>(place);
        Part& part = parts_[id] = {new QToolButton, new QWidget, new QGridLayout, {}};
        part.heading->setText(partTitle(id));
        QFont bold = font();
        bold.setWeight(QFont::DemiBold);
        part.heading->setFont(bold);
        part.heading->setAutoRaise(true);
        part.heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        part.heading->setIconSize({9, 9});
        part.heading->setArrowType(isOpenAtFirst(id) ? Qt::DownArrow : Qt::RightArrow);
        connect(part.heading, &QToolButton::clicked, this,
                [&part] { part.open(part.body->isHidden()); });
        part.grid->setVerticalSpacing(3);
        part.grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance(tr("Echo's priority")));
        part.grid->setColumnStretch(1, 1);
        part.grid->setColumnStretch(3, 1);
        auto* body = new QVBoxLayout(part.body);
        body->setContentsMargins(6, 0, 0, 4);
        if (extras.contains(id)) {
            body->addWidget(extras.at(id));
        }
        body->addLayout(part.grid);
        if (id == PartId::queues) {
            auto* line = new QHBoxLayout;
            line->setContentsMargins(0, 6, 0, 2);
            line->addWidget(plainLabel(tr("Device to tune")));
            line->addWidget(tuned_, 1);
            layout->addLayout(line);
        }
        layout->addWidget(part.heading);
        layout->addWidget(part.body);
        part.body->setVisible(isOpenAtFirst(id));
    }
    // Room to scroll the last fields clear of the banner that may lie over them.
    layout->addSpacing(4 * fontMetrics().lineSpacing());
    layout->addStretch();
    return all;
}

void PlanForm::Part::open(bool opened) const {
    heading->setArrowType(opened ? Qt::DownArrow : Qt::RightArrow);
    body->setVisible(opened);
}

void PlanForm::connectPicker(NamePicker& picker, const std::string& table) {
    // A load belongs to the configuration that is chosen, and a stream to both.
    const auto pathsOf = [this, table](const std::string& name) {
        FormScope outer = table == "configurations" ? FormScope() : scope();
        outer.load = table == "loads" ? std::nullopt : outer.load;
        std::vector<lab::KeyPath> paths = outer.layers();
        for (lab::KeyPath& path : paths) {
            path.insert(path.end(), {table, name});
        }
        return paths;
    };
    connect(&picker, &NamePicker::picked, this, [this, table] {
        refresh();
        if (table == "loads" && scope().load) {
            parts_[PartId::loads].open(true);
            QTimer::singleShot(
                0, this, [this] { scroll_->ensureWidgetVisible(parts_[PartId::loads].body); });
        }
    });
    connect(&picker, &NamePicker::addWanted, this, [this, pathsOf, table](const std::string& name) {
        // Every configuration meets a new load, or they could not be compared.
        if (table == "loads") {
            configurations_->choose({});
        }
        lab::PlanText toml = *document_.toml();
        // The test's own stream would otherwise give way to the new one.
        if (table == "streams" && namesOf(toml, scope(), table).empty()) {
            toml = toml.with(pathsOf("main").back(), "{}");
        }
        document_.edit(toml.with(pathsOf(name).back(), "{}"));
    });
    connect(&picker, &NamePicker::removalWanted, this, [this, pathsOf](const std::string& name) {
        const lab::KeyPath own = pathsOf(name).back();
        const lab::PlanText& toml = *document_.toml();
        document_.edit(toml.kind(own) != lab::PlanText::Kind::absent ? toml.without(own)
                                                                     : toml.with(own, "false"));
    });
}

FormScope PlanForm::scope() const {
    return {configurations_->chosen(), loads_->chosen(), streams_->chosen(),
            tuned_->currentData().toString().toStdString()};
}

std::optional<std::pair<FormScope, Field>> PlanForm::errorField() const {
    const lab::KeyError* error = document_.keyError();
    return error != nullptr && document_.toml() != nullptr && !document_.lacksDevices()
               ? findField(*document_.toml(), scope(), error->place())
               : std::nullopt;
}

QString PlanForm::errorWords() const {
    const auto found = errorField();
    return found ? partTitle(found->second.key->part) + " > " +
                       faultWords(found->second, *document_.keyError())
                 : QString();
}

void PlanForm::goToError() {
    const auto found = errorField();
    if (!found) {
        return;
    }
    const auto& [where, field] = *found;
    for (const auto& [picker, name] : {std::pair(configurations_, where.configuration),
                                       {loads_, where.load},
                                       {streams_, where.stream}}) {
        picker->choose(name);
        showPickers(*document_.toml());
    }
    tuned_->setCurrentIndex(std::max(0, tuned_->findData(text(where.tuned))));
    refresh();
    parts_[field.key->part].open(true);
    QWidget* control = rowFor(field).control();
    control->setFocus();
    QTimer::singleShot(0, control, [this, control] { scroll_->ensureWidgetVisible(control); });
}

const FieldRow& PlanForm::rowFor(const Field& field) {
    const auto device = [this, key = field.key] {
        const lab::PlanText& toml = *document_.toml();
        const FormScope own = scope();
        const std::string_view path = key->path;
        if (key->part == PartId::capture) {
            const std::optional<std::string> name = toml.value({"capture", "device"});
            return name ? toml.device(*name) : lab::deviceForHost("local");
        }
        const std::string named = path == "test.server_cpu"
                                      ? valueAt(toml, own, "test.server").toStdString()
                                  : key->table() == "test" ? ""
                                                           : own.tuned;
        return toml.device(named.empty() ? senderOf(toml, own) : lab::namesIn(named).at(0));
    };
    return rows_
        .try_emplace(
            field.name, field, parts_[field.key->part].body,
            [this, field](const QString& value) { write(field, value); }, device)
        .first->second;
}

void PlanForm::write(const Field& shown, const QString& value) {
    const std::string_view path = shown.key->path;
    const lab::PlanText* toml = document_.toml();
    try {
        if (const auto field =
                toml != nullptr ? fieldAt(*toml, scope(), path, shown.item) : std::nullopt) {
            document_.edit(edited(*toml, scope(), *field, value));
        }
    } catch (const InputError&) {
        askQuestion(this,
                    tr("The form cannot change %1 as it is written. Change it in the text.")
                        .arg(shown.name),
                    {});
    }
    // What that has set up should not pass unseen.
    if (path == "test.launch_time") {
        parts_[PartId::queues].open(true);
    }
    // Also if nothing changed, so that the control shows what is in force.
    refresh();
}

void PlanForm::showPickers(const lab::PlanText& toml) {
    configurations_->setNames(toml.keys({"configurations"}));
    loads_->setNames(namesOf(toml, {configurations_->chosen()}, "loads"));
    streams_->setNames(namesOf(toml, scope(), "streams"));
    streams_->setVisible(valueAt(toml, scope(), "test.kind") != "observe");
    noLoad_->setVisible(!loads_->chosen());

    const QVariant before = tuned_->currentData();
    const std::string sender = senderOf(toml, scope());
    tuned_->clear();
    tuned_->addItem(sender.empty() ? tr("no device yet") : text(sender), "");
    for (const char* table : {"devices", "tuning"}) {
        for (const std::string& name : namesOf(toml, scope(), table)) {
            if (name != sender && tuned_->findData(text(name)) < 0) {
                tuned_->addItem(text(name), text(name));
            }
        }
    }
    tuned_->setCurrentIndex(std::max(0, tuned_->findData(before)));
}

/// Two to a line, but for the wide ones.
void PlanForm::arrange(Part& part, const QStringList& names) {
    for (const QString& name : std::exchange(part.shown, names)) {
        const FieldRow& row = rows_.at(name);
        part.grid->removeWidget(row.control());
        if (row.label() != nullptr) {
            part.grid->removeWidget(row.label());
        }
        if (!names.contains(name)) {
            row.hide();
        }
    }
    int place = 0;
    QWidget* previous = part.heading;
    for (const QString& name : names) {
        const FieldRow& row = rows_.at(name);
        place += row.isWide() ? place % 2 : 0;
        const int column = place % 2 * 2;
        const int span = row.isWide() ? 4 : 2;
        const bool isButton = qobject_cast<QToolButton*>(row.control()) != nullptr;
        if (row.label() != nullptr) {
            part.grid->addWidget(row.label(), place / 2, column);
            part.grid->addWidget(row.control(), place / 2, column + 1, 1, span - 1,
                                 isButton ? Qt::AlignRight : Qt::Alignment());
        } else {
            part.grid->addWidget(row.control(), place / 2, column, 1, span);
        }
        place += row.isWide() ? 2 : 1;
        setTabOrder(std::exchange(previous, row.control()), row.control());
    }
}

void PlanForm::openPartsInUse() {
    for (const auto& [id, part] : parts_) {
        part.open(isOpenAtFirst(id));
    }
    for (const Field& field : document_.toml() != nullptr ? fieldsOf(*document_.toml(), scope())
                                                          : std::vector<Field>()) {
        if (field.own) {
            parts_[field.key->part].open(true);
        }
    }
}

void PlanForm::refresh() {
    const lab::PlanText* toml = document_.toml();
    setEnabled(toml != nullptr);
    if (toml == nullptr) {
        return;
    }
    showPickers(*toml);
    diagram_->show(document_, scope());
    const QStringList devices = texts(toml->keys({"devices"}));
    const lab::KeyError* error = document_.lacksDevices() ? nullptr : document_.keyError();
    std::map<PartId, QStringList> names;
    for (const Field& field : fieldsOf(*toml, scope())) {
        const bool inScope = scope().layers().size() > 1 || scope().stream;
        rowFor(field).show(
            field, devices, inScope && field.tables.size() > 1,
            error != nullptr && field.isAt(error->place()) ? faultWords(field, *error) : QString());
        names[field.key->part] << field.name;
    }
    for (auto& [id, part] : parts_) {
        if (part.shown != names[id]) {
            arrange(part, names[id]);
        }
        if (id == PartId::frames || id == PartId::capture) {
            part.heading->setVisible(!part.shown.isEmpty());
        }
    }
}

} // namespace takt::gui

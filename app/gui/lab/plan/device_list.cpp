#include "app/gui/lab/plan/device_list.h"

#include "app/gui/lab/plan/device_box.h"
#include "app/gui/lab/plan/field_edits.h"
#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "core/model/error.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace takt::gui {
namespace {

constexpr int mostHeight = 110;
using Written = lab::PlanText::Kind;

lab::PlanText withDevice(lab::PlanText toml, const lab::DevicePlan& device,
                         const std::optional<std::string>& lease) {
    const auto key = [&](const char* name) { return lab::KeyPath{"devices", device.name, name}; };
    toml = device.ssh ? toml.with(key("ssh"), lab::tomlString(*device.ssh)).without(key("local"))
                      : toml.with(key("local"), "true").without(key("ssh"));
    for (const auto& [name, value] :
         {std::pair("interface", device.interface), {"netns", device.netns}, {"lease", lease}}) {
        toml = value ? toml.with(key(name), lab::tomlString(*value)) : toml.without(key(name));
    }
    toml = device.root ? toml.with(key("root"), "true") : toml.without(key("root"));
    for (const char* role : {"test.sender", "test.client", "test.device"}) {
        if (const auto field = fieldAt(toml, {}, role);
            field && toml.keys({"devices"}).size() == 1) {
            toml = edited(toml, {}, *field, text(device.name));
        }
    }
    return toml;
}

std::optional<std::string> typed(const QLineEdit* line) {
    const std::string words = line->text().trimmed().toStdString();
    return words.empty() ? std::nullopt : std::optional(words);
}

void describe(QLineEdit& line, const std::string& key, const QString& value) {
    const lab::PlanKey& known = lab::planKey("devices." + key);
    line.setText(value);
    line.setPlaceholderText(text(known.usual));
    line.setToolTip(known.help);
}

} // namespace

DeviceList::DeviceList(PlanDocument& document)
    : document_(document), table_(new TableView(tr("Devices"))),
      change_(new QPushButton(tr("Change…"))), remove_(new QPushButton(tr("Remove"))),
      check_(new QPushButton(tr("Check device"))) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    auto* add = new QPushButton(tr("Add device…"));
    change_->setAccessibleName(tr("Change device"));
    remove_->setAccessibleName(tr("Remove device"));
    check_->setToolTip(tr("Reads the device and sends a few frames on its loopback. It changes "
                          "nothing, and needs no complete plan."));
    connect(add, &QPushButton::clicked, this, [this] { askAbout({}); });
    connect(change_, &QPushButton::clicked, this, [this] { askAbout(selected()); });
    connect(table_, &QTableView::doubleClicked, this, [this] { askAbout(selected()); });
    connect(remove_, &QPushButton::clicked, this, &DeviceList::remove);
    connect(check_, &QPushButton::clicked, this, [this] { emit checkWanted(selected()); });

    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {add, change_, remove_, check_}) {
        buttons->addWidget(button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 2, 0, 2);
    layout->setSpacing(4);
    layout->addWidget(table_);
    layout->addLayout(buttons);

    connect(&document_, &PlanDocument::changed, this, &DeviceList::refresh);
    refresh();
}

void DeviceList::allowChecks(bool allowed) {
    checksAllowed_ = allowed;
    check_->setEnabled(allowed && !names_.empty());
}

std::string DeviceList::selected() const {
    return names_.at(static_cast<std::size_t>(std::max(table_->currentRow(), 0)));
}

void DeviceList::askAbout(const std::string& name) {
    const auto present = [&](const char* key) {
        return text(document_.toml()->value({"devices", name, key}).value_or(""));
    };
    auto* dialog = new FormDialog(this, name.empty() ? tr("Add a device") : tr("Change a device"));
    auto* ownName = new QLineEdit(text(name));
    ownName->setPlaceholderText(tr("What the plan calls it, such as talker"));
    ownName->setEnabled(name.empty());
    auto* where = new QComboBox;
    where->addItems({tr("This machine"), tr("Reached through ssh")});
    auto* host = new QLineEdit;
    describe(*host, "ssh", present("ssh"));
    host->setEnabled(false);
    connect(where, &QComboBox::currentIndexChanged, host, &QWidget::setEnabled);
    where->setCurrentIndex(host->text().isEmpty() ? 0 : 1);
    auto* netns = new QLineEdit;
    describe(*netns, "netns", present("netns"));
    auto* lease = new QLineEdit;
    describe(*lease, "lease", present("lease"));
    auto* root = new QCheckBox(lab::planKey("devices.root").label);
    root->setToolTip(lab::planKey("devices.root").help);
    root->setChecked(present("root") == "true");
    const auto asTyped = [=] {
        return lab::DevicePlan{.name = name.empty() ? typed(ownName).value_or("") : name,
                               .ssh = host->isEnabled() ? std::optional(typed(host).value_or(""))
                                                        : std::nullopt,
                               .netns = typed(netns),
                               .root = root->isChecked()};
    };
    // By way of the text, which checks the host.
    auto* interface = new DeviceBox(DeviceBox::Offer::interfaces, [asTyped] {
        return withDevice(lab::PlanText(""), asTyped(), {}).device(asTyped().name);
    });
    describe(*interface->lineEdit(), "interface", present("interface"));
    dialog->addRow(tr("Device's &name"), ownName);
    dialog->addRow(tr("&Where"), where);
    dialog->addRow(tr("&Host"), host);
    dialog->addRow(tr("Name&space"), netns);
    dialog->addRow(tr("Device's &interface"), interface);
    dialog->addRow(tr("&Lease"), lease);
    dialog->addRow({}, root);

    dialog->ask(name.empty() ? tr("Add") : tr("Change"), [=, this] {
        lab::DevicePlan device = asTyped();
        device.interface = typed(interface->lineEdit());
        if (name.empty() && (device.name.empty() ||
                             document_.toml()->kind({"devices", device.name}) != Written::absent)) {
            throw InputError(tr("Give it a name that no other device has.").toStdString());
        }
        const lab::PlanText changed = withDevice(*document_.toml(), device, typed(lease));
        try {
            changed.device(device.name);
        } catch (const lab::KeyError& error) {
            throw InputError(lab::planKey("devices." + error.place().key).label + std::string(" ") +
                             error.fault());
        }
        document_.edit(changed);
        table_->selectRow(
            static_cast<int>(std::ranges::find(names_, device.name) - names_.begin()));
    });
}

void DeviceList::remove() {
    const std::string name = selected();
    lab::PlanText toml = document_.toml()->without({"devices", name}).without({"tuning", name});
    for (const std::string& configuration : toml.keys({"configurations"})) {
        toml = toml.without({"configurations", configuration, "tuning", name});
    }
    document_.edit(toml);
}

void DeviceList::refresh() {
    const lab::PlanText* toml = document_.toml();
    if (toml == nullptr) {
        return;
    }
    names_ = toml->keys({"devices"});
    Table table{.header = {"Device", "Where", "Interface"}};
    for (const std::string& name : names_) {
        const auto value = [&](const char* key) { return toml->value({"devices", name, key}); };
        const std::optional<std::string> netns = value("netns");
        table.rows.push_back(
            {{name},
             {value("ssh").value_or(value("local") == "true" ? "this machine" : "") +
              (netns ? ", in " + *netns : "")},
             {value("interface").value_or("")}});
    }
    table_->setTable(table);
    table_->setFixedHeight(std::min(table_->sizeHint().height(), mostHeight));
    table_->setVisible(!names_.empty());
    if (table_->currentRow() < 0) {
        table_->selectRow(0);
    }
    change_->setEnabled(!names_.empty());
    remove_->setEnabled(!names_.empty());
    allowChecks(checksAllowed_);
}

} // namespace takt::gui

#include "app/gui/lab/plan/device_list.h"

#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "core/model/error.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace takt::gui {
namespace {

constexpr int mostHeight = 110;
using Written = lab::PlanText::Kind;

lab::PlanText withDevice(lab::PlanText toml, const lab::DevicePlan& device) {
    const auto key = [&](const char* name) { return lab::KeyPath{"devices", device.name, name}; };
    toml = device.ssh ? toml.with(key("ssh"), lab::tomlString(*device.ssh)).without(key("local"))
                      : toml.with(key("local"), "true").without(key("ssh"));
    toml = device.interface ? toml.with(key("interface"), lab::tomlString(*device.interface))
                            : toml.without(key("interface"));
    const std::string sender = toml.value({"test", "sender"}).value_or("");
    if (toml.keys({"devices"}).size() == 1 && sender != device.name) {
        toml = toml.with({"test", "sender"}, lab::tomlString(device.name));
    }
    return toml;
}

std::string typed(const QLineEdit* line) {
    return line->text().trimmed().toStdString();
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
    auto* host = new QLineEdit(present("ssh"));
    host->setPlaceholderText(tr("As ssh takes it, such as root@talker"));
    host->setEnabled(false);
    connect(where, &QComboBox::currentIndexChanged, host, &QWidget::setEnabled);
    where->setCurrentIndex(host->text().isEmpty() ? 0 : 1);
    auto* interface = new QLineEdit(present("interface"));
    interface->setPlaceholderText(tr("Needed for tuning and launch times, such as enp2s0"));
    dialog->addRow(tr("Device's &name"), ownName);
    dialog->addRow(tr("&Where"), where);
    dialog->addRow(tr("&Host"), host);
    dialog->addRow(tr("Device's &interface"), interface);

    dialog->ask(name.empty() ? tr("Add") : tr("Change"), [=, this] {
        const lab::DevicePlan device{
            .name = name.empty() ? typed(ownName) : name,
            .ssh = host->isEnabled() ? std::optional(typed(host)) : std::nullopt,
            .interface = typed(interface).empty() ? std::nullopt : std::optional(typed(interface))};
        if (name.empty() && (device.name.empty() ||
                             document_.toml()->kind({"devices", device.name}) != Written::absent)) {
            throw InputError(tr("Give it a name that no other device has.").toStdString());
        }
        const lab::PlanText edited = withDevice(*document_.toml(), device);
        edited.device(device.name);
        document_.edit(edited);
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

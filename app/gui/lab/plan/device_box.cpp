#include "app/gui/lab/plan/device_box.h"

#include "app/gui/shared/labels.h"
#include "core/workbench/workbench.h"

#include <QAbstractItemView>
#include <QLineEdit>
#include <QStandardItemModel>
#include <QWheelEvent>

namespace takt::gui {

Choice::Choice() {
    setFocusPolicy(Qt::StrongFocus);
}

void Choice::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

DeviceBox::DeviceBox(Offer offer, std::function<lab::DevicePlan()> device)
    : offer_(offer), device_(std::move(device)) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    connect(&job_, &LatestJob::failed, this,
            [this](const QString& problem) { this->offer({problem}, false); });
}

void DeviceBox::offer(const QStringList& entries, bool choosable) {
    const QSignalBlocker quiet(this);
    const QString typed = currentText();
    clear();
    addItems(entries);
    for (int row = 0; row < count(); ++row) {
        static_cast<QStandardItemModel*>(model())->item(row)->setEnabled(choosable);
    }
    setCurrentIndex(choosable ? findText(typed) : -1);
    setEditText(typed);
    view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 20, 900));
    if (view()->isVisible()) {
        QComboBox::showPopup();
    }
}

void DeviceBox::showPopup() {
    try {
        const lab::DevicePlan device = device_();
        if (const std::string where = device.ssh.value_or("") + " " + device.netns.value_or("");
            where != listed_) {
            listed_.reset();
            offer({tr("Reading the device…")}, false);
            job_.start(
                [device](const Progress& progress) { return Workbench::survey(device, progress); },
                [this, where](const lab::DeviceFacts& facts) {
                    QStringList entries;
                    if (offer_ == Offer::interfaces) {
                        entries = texts(facts.interfaces);
                    } else {
                        std::ranges::transform(facts.cpus, std::back_inserter(entries),
                                               [](int cpu) { return QString::number(cpu); });
                    }
                    listed_ = where;
                    offer(entries, true);
                });
        }
    } catch (const InputError&) {
        listed_.reset();
        offer({tr("Say first where the device is.")}, false);
    }
    QComboBox::showPopup();
}

} // namespace takt::gui

#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/lab/plan/plan.h"

#include <QComboBox>

namespace takt::gui {

/// Scrolling a form must not change what it holds.
class Choice : public QComboBox {
public:
    Choice();

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// A field that can be typed in, and whose list is read from the device when it is opened.
class DeviceBox final : public Choice {
public:
    enum class Offer { interfaces, cpus };

    /// `device` may throw InputError.
    DeviceBox(Offer offer, std::function<lab::DevicePlan()> device);

    void showPopup() override;

private:
    void offer(const QStringList& entries, bool choosable);

    Offer offer_;
    std::function<lab::DevicePlan()> device_;
    /// The host and namespace that the list is of.
    std::optional<std::string> listed_;
    LatestJob job_;
};

} // namespace takt::gui

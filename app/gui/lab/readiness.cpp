#include "app/gui/lab/readiness.h"

#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/labels.h"
#include "core/model/text.h"

#include <algorithm>

namespace takt::gui {

void Readiness::checkStarted(const PlanDocument& document) {
    examined_ = document.toml()->examinedPart();
    findings_.reset();
}

void Readiness::checkEnded(const std::vector<lab::Finding>& findings) {
    findings_ = findings;
}

Readiness::Verdict Readiness::judge(const PlanDocument& document) const {
    using Level = lab::Finding::Level;
    if (document.lacksDevices()) {
        return {false, QObject::tr("Add a device, or open a plan.")};
    }
    if (document.plan() == nullptr) {
        return {false, QObject::tr("Fix the plan's error first.")};
    }
    if (!findings_) {
        return {false, QObject::tr("Check the devices first.")};
    }
    if (document.toml()->examinedPart() != examined_) {
        return {false, QObject::tr("The plan has changed since its check. Check again.")};
    }
    if (const auto failure = std::ranges::find(*findings_, Level::failure, &lab::Finding::level);
        failure != findings_->end()) {
        return {false, QObject::tr("%1. Fix it, and check again.").arg(text(failure->title))};
    }
    const auto warnings = std::ranges::count(*findings_, Level::warning, &lab::Finding::level);
    return {true, text("Ready to make " + formatCount(std::ssize(document.plan()->cells), "run") +
                       (warnings > 0 ? ", with " + formatCount(warnings, "warning") : "") + ".")};
}

} // namespace takt::gui

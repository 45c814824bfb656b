#pragma once

#include "core/workbench/workbench.h"

#include <QString>

namespace takt::gui {

class PlanDocument;

/// Whether the doctor's last findings allow the plan, as it now reads, to start.
class Readiness {
public:
    struct Verdict {
        bool ready = false;
        /// Why not, and what to do; or else what Start would do.
        QString words;
    };

    /// The plan may be edited while it is being checked, so it is noted beforehand.
    void checkStarted(const PlanDocument& document);
    void checkEnded(const std::vector<lab::Finding>& findings);
    Verdict judge(const PlanDocument& document) const;

private:
    std::string examined_;
    std::optional<std::vector<lab::Finding>> findings_;
};

} // namespace takt::gui

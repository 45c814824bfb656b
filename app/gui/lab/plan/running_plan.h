#pragma once

#include <QString>

namespace takt::gui {

class PlanDocument;

/// Remembers the plan that a window is running, so that its campaign can be resumed if the window
/// is killed. Edits that were not saved are copied to a file that only the user can read.
class RunningPlan {
public:
    explicit RunningPlan(const std::string& workspace);

    /// Throws InputError if the copy cannot be written.
    void remember(const PlanDocument& document) const;
    void forget() const;
    /// Opens the plan that was not forgotten, if there is one. Throws InputError as opening does.
    bool reopen(PlanDocument& document) const;

private:
    QString key_;
    QString folder_;
};

} // namespace takt::gui

#pragma once

#include "core/workbench/workbench.h"

#include <QString>

class QObject;

namespace takt::gui {

/// Runs on a worker, and returns what is then to be done on the GUI thread.
using Task = std::function<std::function<void()>(const Progress&)>;

/// What the window offers to every widget in it.
class WindowContext {
public:
    /// The window that the part is in.
    static WindowContext& of(const QObject& part);

    virtual const Workbench& workbench() const = 0;
    /// Briefly, in the status bar.
    virtual void say(const QString& words) = 0;
    /// Until it is dismissed.
    virtual void report(const QString& problem) = 0;
    /// After earlier tasks, with progress and Cancel.
    virtual void perform(const QString& description, Task task) = 0;
    /// A quick change to the workspace. It does not wait for tasks, and is made even if the window
    /// closes first.
    virtual void edit(Task task) = 0;
    /// They are new in the workspace, or have changed.
    virtual void takeRuns(const std::vector<Run>& runs) = 0;
    virtual void figuresChanged() = 0;

    void relabel(const std::vector<RunId>& ids, const Relabelling& change);

protected:
    virtual ~WindowContext() = default;
};

} // namespace takt::gui

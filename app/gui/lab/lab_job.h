#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <atomic>

namespace takt::gui {

/// The lab's work, off the GUI thread. Call none of its operations while it is busy: a device has
/// one guard, and work that is cut short must first put its devices back.
class LabJob : public QObject {
    Q_OBJECT

public:
    explicit LabJob(Workbench workbench);
    ~LabJob() override;

    void check(const lab::Plan& plan);
    void check(const lab::DevicePlan& device);
    void rehearse(const lab::Plan& plan);
    void restore(const std::vector<lab::DevicePlan>& devices);
    void run(const lab::Plan& plan, bool resume);
    /// Until it is stopped.
    void monitor(const lab::Plan& plan);
    void watch(const lab::WatchOptions& options);
    void attach(const std::vector<std::string>& files, const AttachOptions& options);

    /// It stays busy until the devices are put back, and the run is analysed. During the analysis,
    /// it stops that.
    void stop();
    /// The same, but it leaves any analysis for later.
    void leave();
    /// The user has done what was requested.
    void answer();

    bool busy() const { return job_.busy(); }
    bool stopping() const { return busy() && stopping_; }

signals:
    void started();
    /// Whether it is busy, or stopping, has changed.
    void changed();
    void stepped(const QString& words);
    void progressed(int percent, const QString& words);
    void requested(const QString& words);
    void live(const takt::lab::Live& live);
    /// They are new in the workspace, or have changed.
    void stored(const std::vector<takt::Run>& runs);
    void failed(const QString& message);

    void planChecked(const std::vector<takt::lab::Finding>& findings);
    void deviceChecked(const std::vector<takt::lab::Finding>& findings);
    void rehearsed(const std::vector<takt::lab::Rehearsal>& rehearsals);
    void restored(const QStringList& words);
    void ran(const takt::lab::Outcome& outcome);
    /// A monitor has changed the workspace.
    void monitored();
    void attached(const takt::Attachment& attachment);
    /// After all else.
    void ended();

private:
    template <typename Work, typename Done>
    void begin(const QString& words, Work work, Done done);
    lab::Listener listener(const Progress& progress);
    void tell(const lab::Live& now);
    Progress analysis();

    Workbench workbench_;
    std::optional<RunId> announced_;
    bool stopping_ = false;
    std::atomic<bool> answered_ = false;
    std::stop_source analysisStop_;
    bool analysing_ = false;
    Mailbox mailbox_;
    /// Last, as its end waits for the worker, which uses the others.
    LatestJob job_;
};

} // namespace takt::gui

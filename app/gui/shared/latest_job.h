#pragma once

#include "app/gui/shared/mailbox.h"
#include "core/model/progress.h"

#include <QObject>
#include <QThread>

#include <future>
#include <memory>
#include <vector>

namespace takt::gui {

/// Runs work off the GUI thread. Starting new work stops the old, and only the newest is heard
/// from.
class LatestJob : public QObject {
    Q_OBJECT

public:
    LatestJob() = default;
    ~LatestJob() override;

    /// `work(progress)` runs on a worker and must hold its own copy of what it uses.
    /// `done(result)` then runs on the GUI thread.
    template <typename Work, typename Done>
    void start(Work work, Done done) {
        launch([work = std::move(work), done = std::move(done)](const Progress& progress) {
            return [done, result = work(progress)]() mutable { done(std::move(result)); };
        });
    }

    /// Asks the work to stop. If it finishes all the same, its result still arrives.
    void cancel() { stop_.request_stop(); }
    /// Stops the work, and nothing more is heard from it.
    void abandon();
    bool busy() const { return busy_; }

signals:
    void progressed(int percent);
    void failed(const QString& message);
    void cancelled();
    /// After the result, the failure or the cancelling.
    void ended();

private:
    using Delivery = std::function<void()>;
    struct Worker {
        /// Qt's own kind, as laying out a report needs timers.
        std::unique_ptr<QThread> thread;
        /// ThreadSanitizer sees a wait for this, and not one for the thread.
        std::future<void> end;
    };

    void launch(std::function<Delivery(const Progress&)> work);
    void post(std::uint64_t generation, Delivery delivery);

    Mailbox mailbox_;
    std::stop_source stop_;
    std::uint64_t generation_ = 0;
    bool busy_ = false;
    std::vector<Worker> workers_;
};

} // namespace takt::gui

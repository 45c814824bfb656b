#include "app/gui/shared/latest_job.h"

#include <utility>

namespace takt::gui {

LatestJob::~LatestJob() {
    abandon();
    for (const Worker& each : workers_) {
        each.end.wait();
    }
}

void LatestJob::abandon() {
    stop_.request_stop();
    ++generation_;
    busy_ = false;
}

void LatestJob::launch(std::function<Delivery(const Progress&)> work) {
    abandon();
    stop_ = {};
    busy_ = true;
    std::erase_if(workers_, [](const Worker& each) {
        return each.end.wait_for(std::chrono::seconds(0)) == std::future_status::ready &&
               each.thread->isFinished();
    });
    std::packaged_task<void()> task([this, work = std::move(work), stop = stop_.get_token(),
                                     generation = generation_]() mutable {
        int reported = -1;
        const Progress progress(stop, [&](double done) {
            if (const auto percent = static_cast<int>(done * 100); percent > reported) {
                reported = percent;
                post(generation, [this, percent] { emit progressed(percent); });
            }
        });
        Delivery outcome;
        try {
            // The future would keep the work's samples and files until the next launch.
            outcome = std::exchange(work, {})(progress);
        } catch (const Cancelled&) {
            outcome = [this] { emit cancelled(); };
        } catch (const std::exception& error) {
            outcome = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
        post(generation, [this, outcome = std::move(outcome)] {
            busy_ = false;
            outcome();
            emit ended();
        });
    });
    Worker& worker = workers_.emplace_back(Worker{.end = task.get_future()});
    worker.thread.reset(QThread::create(std::move(task)));
    worker.thread->start();
}

void LatestJob::post(std::uint64_t generation, Delivery delivery) {
    mailbox_.post([this, generation, delivery = std::move(delivery)] {
        if (generation == generation_) {
            delivery();
        }
    });
}

} // namespace takt::gui

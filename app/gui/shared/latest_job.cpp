#include "app/gui/shared/latest_job.h"

namespace takt::gui {

LatestJob::~LatestJob() {
    abandon();
    pool_.waitForDone();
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
    pool_.start([this, work = std::move(work), stop = stop_.get_token(), generation = generation_] {
        int reported = -1;
        const Progress progress(stop, [&](double done) {
            if (const auto percent = static_cast<int>(done * 100); percent > reported) {
                reported = percent;
                post(generation, [this, percent] { emit progressed(percent); });
            }
        });
        Delivery outcome;
        try {
            outcome = work(progress);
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
}

void LatestJob::post(std::uint64_t generation, Delivery delivery) {
    QMetaObject::invokeMethod(
        this,
        [this, generation, delivery = std::move(delivery)] {
            if (generation == generation_) {
                delivery();
            }
        },
        Qt::QueuedConnection);
}

} // namespace takt::gui

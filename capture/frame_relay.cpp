#include "capture/frame_relay.h"
#include <utility>

namespace takt {
namespace {

constexpr std::size_t batchFrames = 4096;
constexpr std::size_t batchBytes = std::size_t{512} * 1024;
constexpr std::size_t mostWaiting = 8;

} // namespace

void FrameRelay::handOver(std::size_t bytesNext) {
    if (filling_.count > 0) {
        if (!thread_.joinable()) {
            thread_ = std::jthread([this](const std::stop_token& stop) { visitAll(stop); });
        }
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return waiting_.size() < mostWaiting || failure_; });
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        waiting_.push_back(std::exchange(filling_, {}));
        if (!spare_.empty()) {
            filling_ = std::move(spare_.back());
            spare_.pop_back();
        }
        changed_.notify_all();
    }
    filling_.frames.resize(batchFrames);
    filling_.bytes.resize(std::max(batchBytes, bytesNext));
    filling_.count = filling_.used = 0;
}

void FrameRelay::visitAll(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!failure_ && changed_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
        const std::span frames(waiting_.front().frames.data(), waiting_.front().count);
        lock.unlock();
        std::exception_ptr failure;
        try {
            visit_(frames);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        failure_ = failure;
        spare_.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
        changed_.notify_all();
    }
}

void FrameRelay::finish() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return waiting_.empty() || failure_; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    visit_(std::span(filling_.frames).first(std::exchange(filling_.count, 0)));
}

} // namespace takt

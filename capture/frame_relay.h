#pragma once

#include "capture/frame_source.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace takt {

/// Hands copies of frames, in order, to a visitor on a second thread, so that one core reads while
/// another sorts. A file of one batch needs no thread.
class FrameRelay {
public:
    using Visit = std::function<void(std::span<const Frame>)>;

    explicit FrameRelay(Visit visit) : visit_(std::move(visit)) {}

    /// This and `finish` throw what the visitor threw.
    void add(const Frame& frame) {
        if (filling_.count == filling_.frames.size() ||
            filling_.used + frame.bytes.size() > filling_.bytes.size()) {
            handOver(frame.bytes.size());
        }
        std::uint8_t* copy = filling_.bytes.data() + filling_.used;
        std::memcpy(copy, frame.bytes.data(), frame.bytes.size());
        filling_.used += frame.bytes.size();
        Frame& kept = filling_.frames[filling_.count++];
        kept = frame;
        kept.bytes = {copy, frame.bytes.size()};
    }

    /// Returns when every frame has been visited.
    void finish();

private:
    struct Batch {
        std::vector<Frame> frames;
        std::vector<std::uint8_t> bytes;
        std::size_t count = 0;
        std::size_t used = 0;
    };

    void handOver(std::size_t bytesNext);
    void visitAll(const std::stop_token& stop);

    Visit visit_;
    Batch filling_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// The first stays here while it is visited.
    std::deque<Batch> waiting_;
    std::vector<Batch> spare_;
    std::exception_ptr failure_;
    /// Last, so that it is stopped first.
    std::jthread thread_;
};

} // namespace takt

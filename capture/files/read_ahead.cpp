#include "capture/files/read_ahead.h"

#include <algorithm>

namespace takt {
namespace {

/// Before each part, for the start of a record that the last one cut.
constexpr std::size_t roomBytes = 4096;
constexpr std::size_t leastPartBytes = std::size_t{32} * 1024;
constexpr std::size_t mostPartBytes = std::size_t{1} << 20;

} // namespace

void ReadAhead::askForMore() {
    partBytes_ = std::clamp(2 * partBytes_, leastPartBytes, mostPartBytes);
    coming_.resize(roomBytes + partBytes_);
    // A pipe could keep a thread waiting after the work was stopped.
    const bool beside = file_.size() > 0 && partBytes_ > 16 * leastPartBytes;
    comingBytes_ = std::async(beside ? std::launch::async : std::launch::deferred,
                              [this] { return file_.read(std::span(coming_).subspan(roomBytes)); });
}

bool ReadAhead::readMore(std::size_t wanted) {
    while (unread_.size() < wanted) {
        if (!comingBytes_.valid()) {
            askForMore();
        }
        const std::size_t count = comingBytes_.get();
        if (count == 0) {
            return false;
        }
        const std::size_t kept = unread_.size();
        const std::size_t room = std::max(kept, roomBytes);
        coming_.insert(coming_.begin(), room - roomBytes, 0);
        std::ranges::copy(unread_, coming_.data() + room - kept);
        std::swap(buffer_, coming_);
        unread_ = Bytes(buffer_).subspan(room - kept, kept + count);
        if (count == partBytes_) {
            askForMore();
        }
    }
    return true;
}

} // namespace takt

#pragma once

#include "capture/bytes.h"
#include "capture/input_file.h"

namespace takt {

/// A window on a file, so that its records are read in place.
class ReadAhead {
public:
    explicit ReadAhead(InputFile& file) : file_(file) {}

    /// Valid until the next `fill`.
    Bytes unread() const { return unread_; }
    void skip(std::size_t count) { unread_ = unread_.subspan(count); }

    /// Makes `unread` at least so long, unless the file ends first.
    bool fill(std::size_t wanted) { return unread_.size() >= wanted || readMore(wanted); }

private:
    [[gnu::noinline]] bool readMore(std::size_t wanted) {
        // Small enough to stay in the CPU's cache.
        constexpr std::size_t readBytes = std::size_t{128} * 1024;
        const std::size_t kept = unread_.size();
        if (kept > 0) {
            std::memmove(buffer_.data(), unread_.data(), kept);
        }
        buffer_.resize(std::max(wanted, kept + readBytes));
        unread_ = Bytes(buffer_.data(), kept + file_.read(std::span(buffer_).subspan(kept)));
        return unread_.size() >= wanted;
    }

    InputFile& file_;
    std::vector<std::uint8_t> buffer_;
    Bytes unread_;
};

} // namespace takt

#pragma once

#include "capture/bytes.h"
#include "capture/files/input_file.h"

#include <future>

namespace takt {

/// Each record's place depends on the one before, so the CPU cannot look ahead by itself.
inline void prefetchAfter(Bytes rest) {
    constexpr std::size_t ahead = 2048;
    if (rest.size() > ahead + 64) {
        __builtin_prefetch(&rest[ahead]);
        __builtin_prefetch(&rest[ahead + 64]);
    }
}

/// A window on a file, so that its records are read in place. In a large file the next part is
/// read meanwhile on another core, so the file must be left alone until this is gone.
class ReadAhead {
public:
    explicit ReadAhead(InputFile& file) : file_(file) {}

    /// Valid until a `fill` that wants more.
    Bytes unread() const { return unread_; }
    void skip(std::size_t count) { unread_ = unread_.subspan(count); }

    /// Makes `unread` at least so long, unless the file ends first.
    bool fill(std::size_t wanted) { return unread_.size() >= wanted || readMore(wanted); }

private:
    bool readMore(std::size_t wanted);
    void askForMore();

    InputFile& file_;
    std::vector<std::uint8_t> buffer_;
    Bytes unread_;
    std::size_t partBytes_ = 0;
    std::vector<std::uint8_t> coming_;
    /// Last, so that it is waited for first.
    std::future<std::size_t> comingBytes_;
};

} // namespace takt

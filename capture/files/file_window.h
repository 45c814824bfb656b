#pragma once

#include "capture/bytes.h"
#include "capture/files/input_file.h"

namespace takt {

/// Each record's place depends on the one before, so the CPU cannot look ahead by itself.
inline void prefetchAfter(Bytes rest) {
    constexpr std::size_t ahead = 4096;
    if (rest.size() > ahead + 64) {
        __builtin_prefetch(&rest[ahead]);
        __builtin_prefetch(&rest[ahead + 64]);
    }
}

/// A window on a file, so that its records are read in place.
class FileWindow {
public:
    explicit FileWindow(InputFile& file) : file_(file) {}

    /// Valid until a `fill` that wants more.
    Bytes unread() const { return unread_; }
    void skip(std::size_t count) { unread_ = unread_.subspan(count); }

    /// Makes `unread` at least so long, unless the file ends first.
    bool fill(std::size_t wanted) { return unread_.size() >= wanted || readMore(wanted); }

private:
    bool readMore(std::size_t wanted);

    InputFile& file_;
    std::vector<std::uint8_t> buffer_;
    Bytes unread_;
};

} // namespace takt

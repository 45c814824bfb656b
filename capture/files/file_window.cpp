#include "capture/files/file_window.h"

#include <cstring>

namespace takt {

bool FileWindow::readMore(std::size_t wanted) {
    constexpr std::size_t partBytes = std::size_t{128} * 1024;
    std::size_t held = unread_.size();
    if (const Bytes inPlace = file_.readInPlace(held, wanted - held); !inPlace.empty()) {
        unread_ = inPlace;
        return true;
    }
    if (held > 0) {
        // It stays where it is, if the rest is in it.
        buffer_.resize(std::max(buffer_.size(), held));
        std::memmove(buffer_.data(), unread_.data(), held);
    }
    // By parts, as a damaged length may want far more than the file has.
    for (std::size_t count = partBytes; held < wanted && count == partBytes; held += count) {
        buffer_.resize(std::max(buffer_.size(), held + partBytes));
        unread_ = Bytes(buffer_).first(held);
        count = file_.read(std::span(buffer_).subspan(held, partBytes));
    }
    unread_ = Bytes(buffer_).first(held);
    return held >= wanted;
}

} // namespace takt

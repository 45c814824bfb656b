#include "capture/input_file.h"

#include <fmt/core.h>

#include <stdio_ext.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace takt {
namespace {

// With stdio's usual 4 kB, libpcap spends half its time in read().
constexpr std::size_t bufferBytes = std::size_t{128} * 1024;

} // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)), buffer_(bufferBytes), owner_(std::fopen(path_.c_str(), "rbe")),
      stream_(owner_.get()), magic_(4, '\0') {
    struct stat status {};
    if (stream_ == nullptr || fstat(fileno(stream_), &status) != 0) {
        throw InputError(fmt::format("Cannot open {}: {}.", path_, std::strerror(errno)));
    }
    if (S_ISDIR(status.st_mode)) {
        throw InputError(fmt::format("{} is a folder. Give the files in it instead.", path_));
    }
    size_ = status.st_size;
    std::setvbuf(stream_, buffer_.data(), _IOFBF, buffer_.size());
    __fsetlocking(stream_, FSETLOCKING_BYCALLER);

    magic_.resize(std::fread(magic_.data(), 1, magic_.size(), stream_));
    throwIfFailed();
    if (magic_.empty()) {
        throw InputError(fmt::format("{} is empty.", path_));
    }
    // Put back rather than rewound, as a pipe cannot seek.
    std::for_each(magic_.rbegin(), magic_.rend(),
                  [this](unsigned char byte) { std::ungetc(byte, stream_); });
}

std::size_t InputFile::read(std::span<std::uint8_t> into) {
    const std::size_t count = into.empty() ? 0 : std::fread(into.data(), 1, into.size(), stream_);
    throwIfFailed();
    return count;
}

void InputFile::reportPosition(const Progress& progress) const {
    progress.report<std::int64_t>(std::min<std::int64_t>(ftello(stream_), size_), size_);
}

void InputFile::throwIfFailed() const {
    if (std::ferror(stream_) != 0) {
        throw SystemError(fmt::format("Cannot read {}: {}.", path_, std::strerror(errno)));
    }
}

} // namespace takt

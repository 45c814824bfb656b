#include "capture/files/input_file.h"

#include "core/model/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace takt {
namespace {

// With stdio's usual 4 kB, libpcap spends half its time in read().
constexpr std::size_t bufferBytes = std::size_t{128} * 1024;
constexpr std::size_t peekedBytes = 4096;
// Captures of full frames of zeros shrink about a hundredfold, and deflate's best is 1,032.
constexpr std::int64_t mostExpansion = 300;
constexpr std::size_t alwaysUnpackedBytes = std::size_t{64} << 20;

} // namespace

InputFile::InputFile(const std::string& path, bool fingerprinted)
    : path_(path == "-" ? "standard input" : path), buffer_(bufferBytes), head_(peekedBytes, '\0') {
    const int fd = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    struct stat status {};
    if (fd < 0 || fstat(fd, &status) != 0) {
        throw InputError(fmt::format("Cannot open {}: {}.", path_, std::strerror(errno)));
    }
    unpacker_ = std::make_unique<Unpacker>(fd);
    if (S_ISDIR(status.st_mode)) {
        throw InputError(fmt::format("{} is a folder. Give the files in it instead.", path_));
    }
    size_ = unpacker_->size();
    crc_ = fingerprinted ? std::optional(0UL) : std::nullopt;
    std::size_t count = 0;
    for (std::size_t more = 1; more > 0 && count < head_.size(); count += more) {
        more = unpack(&head_[count], head_.size() - count);
    }
    head_.resize(count);
    throwIfFailed();
    if (head_.empty()) {
        throw NoWholeHeader(fmt::format("{} {}.", path_, packingFault().value_or("is empty")));
    }
    const auto read = [](void* self, char* into, std::size_t most) {
        return static_cast<ssize_t>(static_cast<InputFile*>(self)->deliver(into, most));
    };
    stream_ = fopencookie(this, "rb", {.read = read});
    if (stream_ == nullptr) {
        throw std::bad_alloc();
    }
    std::setvbuf(stream_, buffer_.data(), _IOFBF, buffer_.size());
    __fsetlocking(stream_, FSETLOCKING_BYCALLER);
}

InputFile::~InputFile() {
    if (owned_) {
        std::fclose(stream_);
    }
}

std::size_t InputFile::unpack(char* into, std::size_t most) {
    tooLarge_ = tooLarge_ ||
                (delivered_ > alwaysUnpackedBytes &&
                 static_cast<std::int64_t>(delivered_) / mostExpansion > unpacker_->position());
    return tooLarge_ ? 0 : unpacker_->read({into, most});
}

void InputFile::addToCrc(std::span<const std::uint8_t> next) {
    // A CRC of all of a large capture would take longer than its analysis.
    constexpr std::size_t wholeBytes = std::size_t{16} << 20;
    constexpr std::size_t pageBytes = 4096;
    constexpr std::size_t sampleBytes = 128;
    const std::size_t end = delivered_ + next.size();
    for (std::size_t page = delivered_ / pageBytes * pageBytes; page < end; page += pageBytes) {
        const std::size_t from = std::max(page, delivered_);
        const std::size_t to = std::min(page + (page < wholeBytes ? pageBytes : sampleBytes), end);
        if (from < to) {
            crc_ = crc32_z(*crc_, &next[from - delivered_], to - from);
        }
    }
}

std::size_t InputFile::deliver(char* into, std::size_t most) {
    const std::size_t count =
        delivered_ < head_.size() ? head_.copy(into, most, delivered_) : unpack(into, most);
    if (crc_) {
        addToCrc({reinterpret_cast<const std::uint8_t*>(into), count});
    }
    delivered_ += count;
    return count;
}

std::size_t InputFile::read(std::span<std::uint8_t> into) {
    std::size_t count = 0;
    for (std::size_t more = 1; more > 0 && count < into.size(); count += more) {
        more = deliver(reinterpret_cast<char*>(into.data() + count), into.size() - count);
    }
    throwIfFailed();
    return count;
}

Bytes InputFile::readInPlace(std::size_t kept, std::size_t more) {
    constexpr std::size_t partBytes = std::size_t{8} << 20;
    throwIfFailed();
    const std::optional<int> fd =
        size_ > 0 && delivered_ >= head_.size() ? unpacker_->plainFile() : std::nullopt;
    const std::int64_t at = fd ? lseek(*fd, 0, SEEK_CUR) : -1;
    more = std::max(more, partBytes);
    if (at < 0 || size_ - at < static_cast<std::int64_t>(more)) {
        return {};
    }
    auto part =
        std::make_unique<MappedPart>(*fd, at - static_cast<std::int64_t>(kept), kept + more);
    if (part->bytes().empty()) {
        return {};
    }
    mapped_ = std::move(part);
    if (crc_) {
        addToCrc(mapped_->bytes().last(more));
    }
    unpacker_->skip(more);
    delivered_ += more;
    return mapped_->bytes();
}

void InputFile::reportPosition(const Progress& progress) const {
    progress.report<std::int64_t>(std::clamp<std::int64_t>(unpacker_->position(), 0, size_), size_);
}

void InputFile::throwIfFailed() const {
    if (tooLarge_) {
        throw InputError(fmt::format("{} unpacks to over {} times its size, which is the limit. If "
                                     "you trust it, unpack it first.",
                                     path_, mostExpansion));
    }
    if (const std::int64_t now = size_ > 0 ? unpacker_->size() : 0; now < size_) {
        throw InputError(fmt::format("{} shrank from {} to {} while it was being read. Wait until "
                                     "the program that writes it has ended, or read a copy.",
                                     path_, formatCount(size_, "byte"), formatCount(now)));
    }
    if (const int error = mapped_ && mapped_->hasFailed() ? EIO : unpacker_->error(); error != 0) {
        throw SystemError(fmt::format("Cannot read {}: {}.", path_, std::strerror(error)));
    }
}

std::string InputFile::fingerprint() const {
    return crc_ ? fmt::format("{}-{:08x}", delivered_, *crc_) : "";
}

} // namespace takt

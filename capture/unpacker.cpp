#include "capture/unpacker.h"

#include "capture/bytes.h"
#include "core/model/error.h"

#include <archive.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace takt {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t storedBytes = std::size_t{64} * 1024;
constexpr std::size_t magicBytes = 6;

constexpr Packing gzip{"gzip", "gunzip", archive_read_support_filter_gzip};
constexpr Packing zstd{"zstd", "unzstd", archive_read_support_filter_zstd};
constexpr Packing lz4{"lz4", "unlz4", archive_read_support_filter_lz4};
constexpr Packing xz{"xz", "unxz", archive_read_support_filter_xz};

const Packing* packingOf(std::string_view head) {
    // pzstd starts with a frame that is to be skipped, and lz4 has an older form.
    constexpr std::array<std::pair<std::string_view, const Packing*>, 6> magics{
        {{"\x1F\x8B\x08", &gzip},
         {"\x28\xB5\x2F\xFD", &zstd},
         {"\x50\x2A\x4D\x18", &zstd},
         {"\x04\x22\x4D\x18", &lz4},
         {"\x02\x21\x4C\x18", &lz4},
         {"\xFD\x37zXZ\0"sv, &xz}}};
    for (const auto& [magic, packing] : magics) {
        if (head.starts_with(magic)) {
            return packing;
        }
    }
    return nullptr;
}

std::size_t take(std::span<const char>& from, std::span<char> into) {
    const std::size_t count = std::min(from.size(), into.size());
    std::copy_n(from.begin(), count, into.begin());
    from = from.subspan(count);
    return count;
}

} // namespace

std::string withoutPackingSuffix(const std::string& path) {
    for (const std::string_view suffix : {".gz", ".zst", ".lz4", ".xz"}) {
        if (path.ends_with(suffix)) {
            return path.substr(0, path.size() - suffix.size());
        }
    }
    return path;
}

Unpacker::Unpacker(int fd)
    : fd_(fd), origin_(lseek(fd, 0, SEEK_CUR)), archive_(nullptr, archive_read_free),
      gzipTail_(nullptr, gzclose) {}

Unpacker::~Unpacker() {
    close(fd_);
}

std::size_t Unpacker::read(std::span<char> into) {
    if (!std::exchange(started_, true)) {
        start();
    }
    if (packing_ == nullptr) {
        return head_.empty() ? readStored(into) : take(head_, into);
    }
    const std::size_t count = archive_ ? readArchive(into) : 0;
    return count == 0 && gzipTail_ ? readGzipTail(into) : count;
}

void Unpacker::start() {
    stored_.resize(storedBytes);
    std::size_t count = 0;
    while (count < magicBytes && !storedEnded_) {
        count += readStored(std::span(stored_).subspan(count));
    }
    head_ = std::span(stored_).first(count);
    packing_ = packingOf({head_.data(), head_.size()});
    if (packing_ == nullptr) {
        return;
    }
    archive_.reset(archive_read_new());
    // Where it lacks a filter, it would run a program instead.
    if (!archive_ || packing_->enable(archive_.get()) != ARCHIVE_OK) {
        throw SystemError(fmt::format("This system's libarchive cannot read {}. Run {} first.",
                                      packing_->name, packing_->unpacker));
    }
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    const auto next = [](archive*, void* self, const void** block) {
        const std::span<const char> bytes = static_cast<Unpacker*>(self)->nextStored();
        *block = bytes.data();
        return static_cast<la_ssize_t>(bytes.size());
    };
    archive_entry* entry = nullptr;
    int status = archive_read_open(archive_.get(), this, nullptr, next, nullptr);
    // Without a whole header of its own, the file is passed through as it is.
    if (status == ARCHIVE_OK && archive_filter_count(archive_.get()) < 2) {
        status = ARCHIVE_FATAL;
    }
    status = status == ARCHIVE_OK ? archive_read_next_header(archive_.get(), &entry) : status;
    if (status != ARCHIVE_OK) {
        endArchive(status != ARCHIVE_EOF);
    }
}

std::size_t Unpacker::readStored(std::span<char> into) {
    ssize_t count = 0;
    do {
        count = storedEnded_ ? 0 : ::read(fd_, into.data(), into.size());
    } while (count < 0 && errno == EINTR);
    if (count <= 0) {
        error_ = count < 0 ? errno : error_;
        storedEnded_ = true;
        return 0;
    }
    position_ += count;
    return static_cast<std::size_t>(count);
}

std::span<const char> Unpacker::nextStored() {
    return head_.empty() ? std::span(stored_).first(readStored(stored_)) : std::exchange(head_, {});
}

/// By blocks, as `archive_read_data` drops what it has copied when it meets a fault.
std::size_t Unpacker::readArchive(std::span<char> into) {
    while (unread_.empty()) {
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        const int status = archive_read_data_block(archive_.get(), &block, &size, &offset);
        if (status != ARCHIVE_OK) {
            endArchive(status != ARCHIVE_EOF);
            return 0;
        }
        unread_ = {static_cast<const char*>(block), size};
        unpacked_ += std::ssize(unread_);
        crc_ = packing_ == &gzip ? crc32_z(crc_, static_cast<const Bytef*>(block), size) : 0;
    }
    return take(unread_, into);
}

/// libarchive checks no gzip's CRC, and drops up to 64 KiB before a cut, which may be all that led
/// up to a crash. So zlib reads again a gzip that does not end as it should, if the file allows.
void Unpacker::endArchive(bool failed) {
    archive_.reset();
    if (packing_ == &gzip && origin_ >= 0 && (failed || !matchesGzipTrailer()) &&
        lseek(fd_, origin_, SEEK_SET) == origin_) {
        gzipTail_.reset(gzdopen(fcntl(fd_, F_DUPFD_CLOEXEC, 0), "rb"));
    }
    if (gzipTail_) {
        gzseek(gzipTail_.get(), unpacked_, SEEK_SET);
    } else if (failed) {
        setFault(storedEnded_);
    }
}

/// False too of several that were joined, as each has its own.
bool Unpacker::matchesGzipTrailer() const {
    std::array<std::uint8_t, 8> trailer{};
    const off_t end = lseek(fd_, 0, SEEK_END);
    return pread(fd_, trailer.data(), trailer.size(), end - std::ssize(trailer)) ==
               std::ssize(trailer) &&
           loadLittle<std::uint32_t>(trailer, 0) == crc_ &&
           loadLittle<std::uint32_t>(trailer, 4) == static_cast<std::uint32_t>(unpacked_);
}

std::size_t Unpacker::readGzipTail(std::span<char> into) {
    const int count = gzread(gzipTail_.get(), into.data(),
                             static_cast<unsigned>(std::min(into.size(), storedBytes)));
    position_ = std::max<std::int64_t>(position_, gzoffset(gzipTail_.get()) - origin_);
    int fault = Z_OK;
    gzerror(gzipTail_.get(), &fault);
    // zlib reports a cut while it still holds bytes from before it, so the reading goes on.
    if (fault == Z_ERRNO) {
        error_ = errno;
    } else if (fault != Z_OK) {
        setFault(fault == Z_BUF_ERROR);
    }
    return static_cast<std::size_t>(std::max(count, 0));
}

void Unpacker::setFault(bool cutOff) {
    fault_ = (cutOff ? "is cut off in the middle of its " : "has damaged ") +
             std::string(packing_->name);
}

} // namespace takt

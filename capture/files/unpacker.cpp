#include "capture/files/unpacker.h"

#include <archive.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace takt {
namespace {

constexpr std::size_t blockBytes = std::size_t{128} * 1024;

} // namespace

std::string withoutPackingSuffix(const std::string& path) {
    for (const std::string_view suffix : {".gz", ".zst", ".lz4", ".xz"}) {
        if (path.ends_with(suffix)) {
            return path.substr(0, path.size() - suffix.size());
        }
    }
    return path;
}

Unpacker::Unpacker(int fd) : fd_(fd), archive_(nullptr, archive_read_free) {}

Unpacker::~Unpacker() {
    if (zlib_) {
        inflateEnd(zlib_.get());
    }
    close(fd_);
}

std::size_t Unpacker::read(std::span<char> into) {
    if (block_.empty()) {
        openArchive();
    }
    // By blocks, as `archive_read_data` drops what it has copied when it meets a fault.
    while (unread_.empty() && archive_) {
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        const int status = archive_read_data_block(archive_.get(), &block, &size, &offset);
        if (status == ARCHIVE_OK) {
            unread_ = {static_cast<const char*>(block), size};
        } else {
            endArchive(status);
        }
    }
    if (unread_.empty()) {
        return packed_ ? 0 : readZlib(into);
    }
    const std::size_t count = std::min(unread_.size(), into.size());
    std::copy_n(unread_.begin(), count, into.begin());
    unread_ = unread_.subspan(count);
    return count;
}

std::int64_t Unpacker::size() const {
    struct stat status {};
    return fstat(fd_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

std::optional<int> Unpacker::plainFile() const {
    return !block_.empty() && !packed_ && !zlib_ && unread_.empty() ? std::optional(fd_)
                                                                    : std::nullopt;
}

void Unpacker::skip(std::size_t count) {
    lseek(fd_, static_cast<off_t>(count), SEEK_CUR);
    position_ += static_cast<std::int64_t>(count);
}

std::size_t Unpacker::readStored(std::span<char> into) {
    std::size_t count = 0;
    while (count < into.size() && error_ == 0) {
        const ssize_t more = ::read(fd_, &into[count], into.size() - count);
        if (more == 0) {
            break;
        }
        error_ = more < 0 && errno != EINTR ? errno : 0;
        count += static_cast<std::size_t>(std::max<ssize_t>(more, 0));
    }
    position_ += static_cast<std::int64_t>(count);
    return count;
}

bool Unpacker::atGzip() {
    if (const std::size_t kept = zipped_.size(); kept < 2) {
        std::ranges::copy(zipped_, stored_.begin());
        zipped_ = std::span(stored_).first(kept + readStored(std::span(stored_).subspan(kept)));
    }
    return std::string_view(zipped_.data(), zipped_.size()).starts_with("\x1f\x8b");
}

std::size_t Unpacker::readZlib(std::span<char> into) {
    if (!zlib_) {
        const std::size_t count = readStored(into);
        zlibEnded_ = count == 0;
        return count;
    }
    z_stream& zlib = *zlib_;
    zlib.next_out = reinterpret_cast<Bytef*>(into.data());
    zlib.avail_out = static_cast<uInt>(std::min(into.size(), blockBytes));
    // As gzip does, this passes over anything else that follows the last member.
    while (zlib.avail_out > 0 && !fault_ &&
           (inGzip_ || (atGzip() && inflateReset(&zlib) == Z_OK))) {
        zipped_ = zipped_.empty() ? std::span(stored_).first(readStored(stored_)) : zipped_;
        zlib.next_in = reinterpret_cast<Bytef*>(zipped_.data());
        zlib.avail_in = static_cast<uInt>(zipped_.size());
        const int status = inflate(&zlib, Z_NO_FLUSH);
        zipped_ = zipped_.last(zlib.avail_in);
        inGzip_ = status != Z_STREAM_END;
        if (status != Z_OK && status != Z_STREAM_END) {
            setFault(status == Z_BUF_ERROR, "gzip");
        }
    }
    const std::size_t count = std::min(into.size(), blockBytes) - zlib.avail_out;
    zlibEnded_ = count == 0;
    return count;
}

void Unpacker::openArchive() {
    block_.resize(blockBytes);
    stored_.resize(blockBytes);
    if (atGzip()) {
        constexpr int gzipWindow = 16 + MAX_WBITS;
        zlib_ = std::make_unique<z_stream>();
        if (inflateInit2(zlib_.get(), gzipWindow) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    const std::span<const char> head = unread_ =
        zlib_ ? std::span(block_).first(readZlib(block_)) : zipped_;
    archive_.reset(archive_read_new());
    if (!archive_) {
        throw std::bad_alloc();
    }
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_filter_lz4(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    const auto next = [](archive*, void* unpacker, const void** block) {
        auto& self = *static_cast<Unpacker*>(unpacker);
        const std::span<const char> bytes =
            self.unread_.empty() ? std::span(self.block_).first(self.readZlib(self.block_))
                                 : std::exchange(self.unread_, {});
        *block = bytes.data();
        return static_cast<la_ssize_t>(bytes.size());
    };
    int status = archive_read_open(archive_.get(), this, nullptr, next, nullptr);
    packed_ = status != ARCHIVE_OK || archive_filter_count(archive_.get()) > 1;
    if (!packed_) {
        // It has looked no further than this, and would only copy the rest once more.
        archive_.reset();
        unread_ = head;
        return;
    }
    archive_entry* entry = nullptr;
    status = status == ARCHIVE_OK ? archive_read_next_header(archive_.get(), &entry) : status;
    if (status != ARCHIVE_OK) {
        endArchive(status);
    }
}

void Unpacker::endArchive(int status) {
    if (status != ARCHIVE_EOF && !fault_) {
        const char* name = archive_filter_name(archive_.get(), 0);
        setFault(zlibEnded_, name != nullptr ? name : "compressed data");
    }
    archive_.reset();
}

void Unpacker::setFault(bool cutOff, const std::string& packing) {
    fault_ = (cutOff ? "is cut off in the middle of its " : "has damaged ") + packing;
}

} // namespace takt

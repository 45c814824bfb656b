#include "capture/files/unpacker.h"

#include <archive.h>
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

Unpacker::Unpacker(int fd)
    : zlib_(gzdopen(fd, "rb"), gzclose), archive_(nullptr, archive_read_free) {
    if (!zlib_) {
        close(fd);
        throw std::bad_alloc();
    }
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

std::size_t Unpacker::readZlib(std::span<char> into) {
    const int count =
        gzread(zlib_.get(), into.data(), static_cast<unsigned>(std::min(into.size(), blockBytes)));
    int fault = Z_OK;
    gzerror(zlib_.get(), &fault);
    if (fault == Z_ERRNO) {
        error_ = errno;
    } else if (fault != Z_OK) {
        setFault(fault == Z_BUF_ERROR, "gzip");
    }
    position_ = gzoffset(zlib_.get());
    zlibEnded_ = count <= 0;
    return static_cast<std::size_t>(std::max(count, 0));
}

void Unpacker::openArchive() {
    block_.resize(blockBytes);
    const std::span<const char> head = unread_ = std::span(block_).first(readZlib(block_));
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
        *block = self.block_.data();
        return static_cast<la_ssize_t>(self.unread_.empty()
                                           ? self.readZlib(self.block_)
                                           : std::exchange(self.unread_, {}).size());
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

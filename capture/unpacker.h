#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct archive;  // NOLINT(readability-identifier-naming): libarchive's
struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's

namespace takt {

/// A kind of compressed file.
struct Packing {
    std::string_view name;
    /// The command that unpacks one.
    std::string_view unpacker;
    int (*enable)(archive*) = nullptr;
};

/// "a.pcap" for "a.pcap.zst".
std::string withoutPackingSuffix(const std::string& path);

/// A file's bytes, unpacked on the way if it starts like gzip, zstd, lz4 or xz.
class Unpacker {
public:
    /// Takes over the descriptor, and reads nothing yet.
    explicit Unpacker(int fd);
    ~Unpacker();
    Unpacker(const Unpacker&) = delete;
    Unpacker& operator=(const Unpacker&) = delete;

    /// At least one byte; or none at the end, after a `fault` or after an `error`.
    std::size_t read(std::span<char> into);

    /// Null for a plain file. Known after the first `read`.
    const Packing* packing() const { return packing_; }
    /// How much of the file as it is stored has been read. Any thread may ask.
    std::int64_t position() const { return position_; }
    /// Why the packing ended too soon, to follow "The file ".
    const std::optional<std::string>& fault() const { return fault_; }
    /// The errno of a read that failed, or 0.
    int error() const { return error_; }

private:
    void start();
    std::size_t readStored(std::span<char> into);
    std::span<const char> nextStored();
    std::size_t readArchive(std::span<char> into);
    void endArchive(bool failed);
    bool matchesGzipTrailer() const;
    std::size_t readGzipTail(std::span<char> into);
    void setFault(bool cutOff);

    int fd_;
    /// Where the descriptor stood; negative for a pipe.
    std::int64_t origin_;
    bool started_ = false;
    bool storedEnded_ = false;
    const Packing* packing_ = nullptr;
    std::vector<char> stored_;
    /// What was read to tell the packing, and is still to be passed on.
    std::span<const char> head_;
    /// Of libarchive's latest block.
    std::span<const char> unread_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> gzipTail_;
    std::int64_t unpacked_ = 0;
    unsigned long crc_ = 0;
    std::atomic<std::int64_t> position_ = 0;
    std::optional<std::string> fault_;
    int error_ = 0;
};

} // namespace takt

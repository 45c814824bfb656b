#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct archive;    // NOLINT(readability-identifier-naming): libarchive's
struct z_stream_s; // NOLINT(readability-identifier-naming): zlib's

namespace takt {

/// "a.pcap" for "a.pcap.zst".
std::string withoutPackingSuffix(const std::string& path);

/// A file's bytes, through zlib and then libarchive, each of which passes on what is not its own.
/// gzip is not left to libarchive, which checks no CRC, and drops up to 64 KiB before a cut.
class Unpacker {
public:
    /// Takes over the descriptor, and reads nothing yet.
    explicit Unpacker(int fd);
    ~Unpacker();
    Unpacker(const Unpacker&) = delete;
    Unpacker& operator=(const Unpacker&) = delete;

    /// At least one byte; or none at the end, after a `fault` or after an `error`.
    std::size_t read(std::span<char> into);

    /// Its descriptor, if the file is not packed and all that was read of it has been given out.
    std::optional<int> plainFile() const;
    /// Passes over so much of such a file.
    void skip(std::size_t count);

    /// How much of the file as it is stored has been read.
    std::int64_t position() const { return position_; }
    /// Why the packing ended too soon, to follow "The file ".
    const std::optional<std::string>& fault() const { return fault_; }
    /// The errno of a read that failed, or 0.
    int error() const { return error_; }
    /// As it is stored now; 0 for a pipe.
    std::int64_t size() const;

private:
    /// These fill `into`, unless the file ends first.
    std::size_t readStored(std::span<char> into);
    std::size_t readZlib(std::span<char> into);
    /// Whether gzip comes next, as it may several times in a file.
    bool atGzip();
    void openArchive();
    void endArchive(int status);
    void setFault(bool cutOff, const std::string& packing);

    int fd_;
    /// Null unless the file is gzip.
    std::unique_ptr<z_stream_s> zlib_;
    std::vector<char> stored_;
    /// Of those, what zlib has not taken.
    std::span<char> zipped_;
    bool inGzip_ = false;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    std::vector<char> block_;
    /// Of the latest block, from either library.
    std::span<const char> unread_;
    bool packed_ = false;
    bool zlibEnded_ = false;
    std::int64_t position_ = 0;
    std::optional<std::string> fault_;
    int error_ = 0;
};

} // namespace takt

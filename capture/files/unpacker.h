#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct archive;  // NOLINT(readability-identifier-naming): libarchive's
struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's

namespace takt {

/// "a.pcap" for "a.pcap.zst".
std::string withoutPackingSuffix(const std::string& path);

/// A file's bytes, through zlib and then libarchive, each of which passes on what is not its own.
/// gzip is not left to libarchive, which checks no CRC, and drops up to 64 KiB before a cut.
class Unpacker {
public:
    /// Takes over the descriptor, and reads nothing yet.
    explicit Unpacker(int fd);

    /// At least one byte; or none at the end, after a `fault` or after an `error`.
    std::size_t read(std::span<char> into);

    /// How much of the file as it is stored has been read. Any thread may ask.
    std::int64_t position() const { return position_; }
    /// Why the packing ended too soon, to follow "The file ".
    const std::optional<std::string>& fault() const { return fault_; }
    /// The errno of a read that failed, or 0.
    int error() const { return error_; }

private:
    std::size_t readZlib(std::span<char> into);
    void openArchive();
    void endArchive(int status);
    void setFault(bool cutOff, const std::string& packing);

    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> zlib_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    std::vector<char> block_;
    /// Of the latest block, from either library.
    std::span<const char> unread_;
    bool packed_ = false;
    bool zlibEnded_ = false;
    std::atomic<std::int64_t> position_ = 0;
    std::optional<std::string> fault_;
    int error_ = 0;
};

} // namespace takt

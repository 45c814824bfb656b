#pragma once

#include "capture/files/mapped_part.h"
#include "capture/files/unpacker.h"
#include "core/model/error.h"
#include "core/model/progress.h"

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace takt {

/// The file ends before its first record could begin.
class NoWholeHeader : public InputError {
public:
    using InputError::InputError;
};

/// A file or pipe that is read once, from start to end. If it is compressed, it is unpacked on
/// the way.
class InputFile {
public:
    /// "-" is standard input. Throws InputError if it cannot be opened, is a folder, or is empty.
    explicit InputFile(const std::string& path, bool fingerprinted = false);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const std::string& path() const { return path_; }
    /// The first 4 KiB, or all of a shorter file. They are still to be read.
    const std::string& head() const { return head_; }

    /// As it is stored; 0 for a pipe.
    std::int64_t size() const { return size_; }

    /// Fills `into`, unless the file ends first; returns how much was read.
    std::size_t read(std::span<std::uint8_t> into);

    /// In place of `read`, without a copy: the last `kept` bytes that were read, and then at least
    /// so many `more`. Empty where the file cannot be read so, as when it is packed or near its
    /// end. The last such bytes are no longer valid, unless it is empty.
    Bytes readInPlace(std::size_t kept, std::size_t more);
    void reportPosition(const Progress& progress) const;

    /// For libpcap, which reads the stream itself, and closes it once `disown` has been called. Not
    /// to be mixed with `read`.
    std::FILE* stream() const { return stream_; }
    void disown() { owned_ = false; }
    /// Throws SystemError if the last read stopped short because the system failed, and InputError
    /// if the file has shrunk, or its unpacking passed its limit.
    void throwIfFailed() const;
    /// Why its packing ended too soon, to follow "The file ".
    const std::optional<std::string>& packingFault() const { return unpacker_->fault(); }
    /// The size and CRC of what has been read, if it is `fingerprinted`. Past 16 MiB, the CRC is of
    /// a part of each page.
    std::string fingerprint() const;

private:
    std::size_t unpack(char* into, std::size_t most);
    std::size_t deliver(char* into, std::size_t most);
    void addToCrc(std::span<const std::uint8_t> next);

    std::string path_;
    std::unique_ptr<Unpacker> unpacker_;
    std::vector<char> buffer_;
    std::FILE* stream_ = nullptr;
    bool owned_ = true;
    std::string head_;
    std::size_t delivered_ = 0;
    std::int64_t size_ = 0;
    std::optional<unsigned long> crc_;
    bool tooLarge_ = false;
    std::unique_ptr<MappedPart> mapped_;
};

} // namespace takt

#pragma once

#include "core/model/progress.h"

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace takt {

/// A file or pipe that is read once, from start to end.
class InputFile {
public:
    /// Throws InputError if it cannot be opened, is a folder, or is empty.
    explicit InputFile(std::string path);

    const std::string& path() const { return path_; }
    /// The first four bytes, or fewer in a shorter file. They are still to be read.
    const std::string& magic() const { return magic_; }

    /// Fills `into`, unless the file ends first; returns how much was read.
    std::size_t read(std::span<std::uint8_t> into);
    void reportPosition(const Progress& progress) const;

    /// For libpcap, which reads the stream itself, and closes it once `disown` has been called.
    std::FILE* stream() const { return stream_; }
    void disown() { stream_ = owner_.release(); }
    /// Throws SystemError if the last read stopped short because the system failed.
    void throwIfFailed() const;

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::string path_;
    std::vector<char> buffer_;
    std::unique_ptr<std::FILE, Close> owner_;
    std::FILE* stream_ = nullptr;
    std::string magic_;
    std::int64_t size_ = 0;
};

} // namespace takt

#pragma once

#include "capture/bytes.h"

#include <csignal>
#include <cstdint>

namespace takt {

/// A part of a file, read where the kernel has it. It belongs to the thread that made it.
/// If the file shrinks or its disk fails, what is gone reads as zeros, in place of a crash.
class MappedPart {
public:
    /// Its bytes are empty if the file cannot be mapped.
    MappedPart(int fd, std::int64_t start, std::size_t count);
    ~MappedPart();
    MappedPart(const MappedPart&) = delete;
    MappedPart& operator=(const MappedPart&) = delete;

    Bytes bytes() const { return bytes_; }
    /// Some of it was gone when it was read.
    bool hasFailed() const { return failed_ != 0; }

private:
    static void onBusError(int number, siginfo_t* fault, void* context);

    std::span<std::uint8_t> pages_;
    Bytes bytes_;
    volatile std::sig_atomic_t failed_ = 0;
    /// The thread's other parts.
    MappedPart* next_ = nullptr;
};

} // namespace takt

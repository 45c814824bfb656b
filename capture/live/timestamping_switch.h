#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>

namespace takt {

/// A NIC's one switch for hardware timestamps, which libpcap turns on and leaves on. It is put back
/// when this goes.
class TimestampingSwitch {
public:
    /// Before the capture is opened.
    explicit TimestampingSwitch(std::string interface);
    ~TimestampingSwitch();
    TimestampingSwitch(const TimestampingSwitch&) = delete;
    TimestampingSwitch& operator=(const TimestampingSwitch&) = delete;

    /// Throws SystemError if another program has narrowed it, as the kernel then gives the other
    /// frames the time of its own clock. It looks only now and then.
    void watch();

private:
    std::string interface_;
    /// For sending and for receiving, in the kernel's numbers.
    std::optional<std::pair<int, int>> found_;
    std::chrono::steady_clock::time_point nextLook_;
};

} // namespace takt

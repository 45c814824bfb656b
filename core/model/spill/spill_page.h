#pragma once

#include "core/model/error.h"

#include <cstdint>
#include <span>
#include <string>

namespace takt {

/// The spill file cannot be made, written or read.
class SpillFailed : public SystemError {
public:
    using SystemError::SystemError;
};

/// TMPDIR, or else /var/tmp, as /tmp is often in memory.
std::string spillFolder();

/// A place in the process's one spill file, which has no name and so goes with the process. It
/// takes room on the disk only as far as it is written. Any number of threads may read it.
class SpillPage {
public:
    static constexpr std::size_t bytes = std::size_t{256} * 1024;

    SpillPage();
    ~SpillPage();
    SpillPage(SpillPage&& other) noexcept;
    SpillPage& operator=(SpillPage&&) = delete;

    void write(std::size_t at, std::span<const std::uint8_t> from) const;
    void read(std::size_t at, std::span<std::uint8_t> into) const;

private:
    /// Negative once it has been moved.
    std::int64_t start_;
};

} // namespace takt

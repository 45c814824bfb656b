#include "core/model/spill/spill_page.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

namespace takt {
namespace {

/// So many free pages keep their room, as they are soon used again.
constexpr std::size_t sparePages = 256;

[[noreturn]] void failToSpill(const char* verb, int error) {
    throw SpillFailed(fmt::format("Cannot {} the spill file in {}, which holds what is too long "
                                  "for memory: {}. {} TMPDIR to another folder.",
                                  verb, spillFolder(),
                                  error == ENOSPC ? "its disk is full" : std::strerror(error),
                                  error == ENOSPC ? "Make room there, or set" : "Set"));
}

/// It is open while any of its pages is in use.
class SpillFile {
public:
    int descriptor() const { return descriptor_; }

    std::int64_t take() {
        const std::scoped_lock lock(mutex_);
        if (pages_ == 0) {
            open();
        }
        if (free_.empty()) {
            // Now, so that giving one back cannot fail.
            free_.reserve(std::bit_ceil(pages_ + 1));
            return static_cast<std::int64_t>(pages_++ * SpillPage::bytes);
        }
        const std::int64_t start = free_.back();
        free_.pop_back();
        return start;
    }

    void giveBack(std::int64_t start) {
        const std::scoped_lock lock(mutex_);
        free_.push_back(start);
        if (free_.size() == pages_) {
            close(descriptor_);
            free_.clear();
            pages_ = 0;
        } else if (free_.size() > sparePages) {
            // Where the file system cannot do this, the room is used again all the same.
            fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start,
                      SpillPage::bytes);
        }
    }

private:
    void open() {
        std::string path = spillFolder() + "/taktlab-spill-XXXXXX";
        descriptor_ = mkostemp(path.data(), O_CLOEXEC);
        if (descriptor_ < 0) {
            failToSpill("make", errno);
        }
        unlink(path.c_str());
    }

    std::mutex mutex_;
    int descriptor_ = -1;
    std::size_t pages_ = 0;
    std::vector<std::int64_t> free_;
};

SpillFile& spillFile() {
    // Never destroyed, as a static value may hold pages until the very end.
    static SpillFile& file = *new SpillFile;
    return file;
}

template <typename Byte, typename Call>
void transfer(Call call, const char* verb, std::int64_t offset, std::span<Byte> rest) {
    while (!rest.empty()) {
        const ssize_t count = call(spillFile().descriptor(), rest.data(), rest.size(), offset);
        if (count > 0) {
            rest = rest.subspan(static_cast<std::size_t>(count));
            offset += count;
        } else if (count == 0 || errno != EINTR) {
            failToSpill(verb, count == 0 ? EIO : errno);
        }
    }
}

} // namespace

std::string spillFolder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

SpillPage::SpillPage() : start_(spillFile().take()) {}

SpillPage::SpillPage(SpillPage&& other) noexcept : start_(std::exchange(other.start_, -1)) {}

SpillPage::~SpillPage() {
    if (start_ >= 0) {
        spillFile().giveBack(start_);
    }
}

void SpillPage::write(std::size_t at, std::span<const std::uint8_t> from) const {
    transfer(pwrite, "write", start_ + static_cast<std::int64_t>(at), from);
}

void SpillPage::read(std::size_t at, std::span<std::uint8_t> into) const {
    transfer(pread, "read", start_ + static_cast<std::int64_t>(at), into);
}

} // namespace takt

#include "core/model/spill/spill_buffer.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace takt {
namespace {

/// Until the buffers hold this much, the file is not needed.
constexpr std::size_t freeAllowance = std::size_t{8} << 20;
/// Until they hold this much, each may gather a page before it writes.
constexpr std::size_t pageAllowance = std::size_t{40} << 20;
/// Whatever they hold, as tens of thousands of streams cannot each write every row.
constexpr std::size_t leastCapacity = 1024;

std::atomic<std::size_t> heldInAll = 0;

bool mayGrowTo(std::size_t capacity) {
    return capacity <= leastCapacity ||
           heldInAll + capacity <= (capacity <= SpillPage::bytes ? pageAllowance : freeAllowance);
}

} // namespace

SpillBuffer::~SpillBuffer() {
    heldInAll -= capacity_;
}

void SpillBuffer::swap(SpillBuffer& other) noexcept {
    std::swap(tail_, other.tail_);
    std::swap(used_, other.used_);
    std::swap(capacity_, other.capacity_);
    std::swap(spilled_, other.spilled_);
    std::swap(pages_, other.pages_);
}

void SpillBuffer::setCapacity(std::size_t capacity) {
    std::uint8_t* const held = tail_.release();
    auto* const moved = static_cast<std::uint8_t*>(std::realloc(held, capacity));
    tail_.reset(moved != nullptr ? moved : held);
    if (moved == nullptr) {
        throw std::bad_alloc();
    }
    heldInAll += capacity - capacity_;
    capacity_ = capacity;
}

void SpillBuffer::spill(std::span<const std::uint8_t> bytes) {
    std::size_t end = spilled_;
    while (!bytes.empty()) {
        const std::size_t page = end / SpillPage::bytes;
        const std::size_t at = end % SpillPage::bytes;
        const std::size_t count = std::min(bytes.size(), SpillPage::bytes - at);
        if (page == pages_.size()) {
            pages_.emplace_back();
        }
        pages_[page].write(at, bytes.first(count));
        bytes = bytes.subspan(count);
        end += count;
    }
    spilled_ = end;
}

void SpillBuffer::appendPastCapacity(std::span<const std::uint8_t> bytes) {
    const std::size_t wanted = std::bit_ceil(used_ + bytes.size());
    // One that has spilled will do so again, and gains nothing from more than a page.
    if (mayGrowTo(wanted) && (pages_.empty() || wanted <= SpillPage::bytes)) {
        setCapacity(wanted);
    } else {
        spill({tail_.get(), used_});
        used_ = 0;
        if (capacity_ > SpillPage::bytes) {
            setCapacity(SpillPage::bytes);
        }
    }
    if (bytes.size() > capacity_) {
        spill(bytes);
    } else {
        std::ranges::copy(bytes, tail_.get() + used_);
        used_ += bytes.size();
    }
}

void SpillBuffer::read(std::size_t at, void* into, std::size_t count) const {
    std::span rest(static_cast<std::uint8_t*>(into), count);
    while (!rest.empty() && at < spilled_) {
        const std::size_t inPage = at % SpillPage::bytes;
        const std::size_t some = std::min({rest.size(), SpillPage::bytes - inPage, spilled_ - at});
        pages_[at / SpillPage::bytes].read(inPage, rest.first(some));
        rest = rest.subspan(some);
        at += some;
    }
    if (!rest.empty()) {
        std::memcpy(rest.data(), tail_.get() + (at - spilled_), rest.size());
    }
}

} // namespace takt

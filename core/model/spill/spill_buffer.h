#pragma once

#include "core/model/spill/spill_page.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace takt {

/// Bytes that grow at their end, to any length. All buffers share one small allowance of memory,
/// and what does not fit in it goes to the spill file. Any number of threads may read one.
class SpillBuffer {
public:
    SpillBuffer() = default;
    SpillBuffer(SpillBuffer&& other) noexcept { swap(other); }
    SpillBuffer& operator=(SpillBuffer&& other) noexcept {
        SpillBuffer(std::move(other)).swap(*this);
        return *this;
    }
    ~SpillBuffer();

    std::size_t size() const { return spilled_ + used_; }

    /// If it throws SpillFailed, it is as it was.
    void append(const void* bytes, std::size_t count) {
        if (count > capacity_ - used_) [[unlikely]] {
            appendPastCapacity({static_cast<const std::uint8_t*>(bytes), count});
            return;
        }
        std::memcpy(tail_.get() + used_, bytes, count);
        used_ += count;
    }

    void prefetchEnd() const { __builtin_prefetch(tail_.get() + used_, 1); }

    void read(std::size_t at, void* into, std::size_t count) const;
    /// In place if they are in memory, and else in `scratch`. Valid until either changes.
    template <typename Value>
    std::span<const Value> view(std::size_t at, std::size_t count,
                                std::vector<Value>& scratch) const {
        if (at >= spilled_) {
            return {reinterpret_cast<const Value*>(tail_.get() + (at - spilled_)), count};
        }
        if (scratch.size() < count) {
            scratch.resize(count);
        }
        read(at, scratch.data(), count * sizeof(Value));
        return {scratch.data(), count};
    }

private:
    struct Free {
        void operator()(std::uint8_t* bytes) const { std::free(bytes); }
    };

    void swap(SpillBuffer& other) noexcept;
    void appendPastCapacity(std::span<const std::uint8_t> bytes);
    void spill(std::span<const std::uint8_t> bytes);
    void setCapacity(std::size_t capacity);

    /// What comes after the spilled bytes.
    std::unique_ptr<std::uint8_t, Free> tail_;
    std::size_t used_ = 0;
    std::size_t capacity_ = 0;
    std::size_t spilled_ = 0;
    std::vector<SpillPage> pages_;
};

} // namespace takt

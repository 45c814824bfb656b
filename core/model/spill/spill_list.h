#pragma once

#include "core/model/spill/spill_buffer.h"

#include <algorithm>
#include <iterator>

namespace takt {

/// A list of plain values that may be too long for memory. It only grows at its end, and is read
/// quickly in order. Growing ends the use of its readers and iterators.
template <typename Value>
class SpillList {
    static_assert(std::is_trivially_copyable_v<Value>);

public:
    /// Holds one block of the list, so values near the last one cost nothing.
    class Reader {
    public:
        explicit Reader(const SpillList& list) : list_(&list) {}
        Reader(Reader&&) noexcept = default;
        Reader& operator=(Reader&&) noexcept = default;
        ~Reader() = default;

        Value operator[](std::size_t index) {
            if (index - first_ >= block_.size()) [[unlikely]] {
                first_ = index - index % blockValues;
                block_ = list_->view(first_, std::min(blockValues, list_->size() - first_), copy_);
            }
            return block_[index - first_];
        }

    private:
        static constexpr std::size_t blockValues = 32768 / sizeof(Value);

        const SpillList* list_;
        std::size_t first_ = 0;
        std::span<const Value> block_;
        std::vector<Value> copy_;
    };

    class Iterator {
    public:
        // NOLINTBEGIN(readability-identifier-naming): the standard's
        using iterator_category = std::forward_iterator_tag;
        using value_type = Value;
        using difference_type = std::ptrdiff_t;
        using reference = Value;
        using pointer = void;
        // NOLINTEND(readability-identifier-naming)

        Iterator() = default;
        Iterator(std::shared_ptr<Reader> reader, std::size_t index)
            : reader_(std::move(reader)), index_(index) {}

        Value operator*() const { return (*reader_)[index_]; }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        Iterator operator++(int) { return {reader_, index_++}; }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }

    private:
        std::shared_ptr<Reader> reader_;
        std::size_t index_ = 0;
    };

    void add(const Value& value) { bytes_.append(&value, sizeof value); }
    /// All of them or none.
    void add(std::span<const Value> values) {
        if (!values.empty()) {
            bytes_.append(values.data(), values.size_bytes());
        }
    }

    std::size_t size() const { return bytes_.size() / sizeof(Value); }
    bool empty() const { return bytes_.size() == 0; }
    Iterator begin() const { return {std::make_shared<Reader>(*this), 0}; }
    Iterator end() const { return {nullptr, size()}; }

    /// Each may cost a system call. For many, take a Reader.
    Value at(std::size_t index) const {
        Value value;
        bytes_.read(index * sizeof value, &value, sizeof value);
        return value;
    }
    Value front() const { return at(0); }
    Value back() const { return at(size() - 1); }
    /// The index of the first that passes the test, or the size. All after it must pass too.
    template <typename Test>
    std::size_t firstWhere(Test test) const {
        std::size_t low = 0;
        for (std::size_t high = size(); low < high;) {
            if (const std::size_t middle = low + (high - low) / 2; test(at(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
    /// See SpillBuffer::view.
    std::span<const Value> view(std::size_t first, std::size_t count,
                                std::vector<Value>& scratch) const {
        return bytes_.view(first * sizeof(Value), count, scratch);
    }

    /// `change(value)` takes each by reference, in order.
    template <typename Change>
    void rewrite(Change change) {
        SpillList changed;
        for (Value value : *this) {
            change(value);
            changed.add(value);
        }
        *this = std::move(changed);
    }

private:
    SpillBuffer bytes_;
};

} // namespace takt

#include "core/analysis/samples/recent_numbers.h"

#include <utility>

namespace takt {

bool RecentNumbers::contains(std::int64_t number) const {
    const auto next = earlier_.upper_bound(number);
    return (number >= latest_.first && number < latest_.second) ||
           (next != earlier_.begin() && number < std::prev(next)->second);
}

RecentNumbers::Arrival RecentNumbers::addApart(std::int64_t number) {
    constexpr std::size_t mostGaps = std::size_t{1} << 16;
    if (contains(number)) {
        return Arrival::duplicate;
    }
    const bool highest = latest_.first == latest_.second || number > latest_.second;
    std::pair range(number, number + 1);
    if (highest) {
        std::swap(range, latest_);
    }
    const auto next = earlier_.upper_bound(range.first);
    if (next != earlier_.begin() && std::prev(next)->second == range.first) {
        std::prev(next)->second = range.second;
    } else if (range.first < range.second) {
        earlier_.insert(next, range);
    }
    if (earlier_.size() > mostGaps) {
        earlier_.erase(earlier_.begin());
    }
    return highest ? Arrival::inOrder : Arrival::reordered;
}

} // namespace takt

#pragma once

#include <cstdint>
#include <map>

namespace takt {

/// The sequence numbers that have come, as far back as the latest 65,536 gaps.
class RecentNumbers {
public:
    enum class Arrival { inOrder, reordered, duplicate };

    /// One that lies further back is never taken for a duplicate, which would hide its delay.
    Arrival add(std::int64_t number) {
        if (number == latest_.second && latest_.first < number) {
            ++latest_.second;
            return Arrival::inOrder;
        }
        return addApart(number);
    }
    bool contains(std::int64_t number) const;

private:
    Arrival addApart(std::int64_t number);

    /// From the first of each unbroken range to its end. The highest stands apart.
    std::map<std::int64_t, std::int64_t> earlier_;
    std::pair<std::int64_t, std::int64_t> latest_;
};

} // namespace takt

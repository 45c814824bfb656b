#include "capture/streams/copy_filter.h"

#include <cstdlib>

namespace takt {
namespace {

// IEC 62439-3's time for forgetting a number; and too few to hold one from the last time round.
constexpr Nanos memory = 400'000'000;
constexpr std::size_t mostRemembered = 16'384;

} // namespace

bool CopyFilter::isSecond(const Packet& packet, Nanos time, const void* flow) {
    const auto [known, isNew] = seen_.try_emplace({flow, packet.copyNumber}, time);
    if (!isNew) {
        const bool recent =
            time == missing || known->second == missing || std::abs(time - known->second) < memory;
        known->second = recent ? known->second : time;
        return recent;
    }
    order_.push_back(known->first);
    if (order_.size() > mostRemembered) {
        seen_.erase(order_.front());
        order_.pop_front();
    }
    return false;
}

} // namespace takt

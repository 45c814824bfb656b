#include "capture/streams/fragment_count.h"

#include "capture/streams/flow_rows.h"
#include "core/model/spill/spill_sort.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace takt {
namespace {

using namespace flow_rows;

constexpr std::size_t mostPlaces = 65536;

/// A message in one piece is its own first and last fragment.
std::int64_t placeOf(std::int64_t extra) {
    return extra == missing ? 0 : extra / 2;
}

bool isLast(std::int64_t extra) {
    return extra == missing || extra % 2 != 0;
}

/// Where the sender usually starts a frame. A repair may start anywhere.
class Places {
public:
    explicit Places(const TrackReader& track) {
        std::map<std::int64_t, std::int64_t, std::greater<>> counts{{0, track.rowCount()}};
        forEach<extraColumn>(track, [&](std::int64_t extra) {
            if (placeOf(extra) > 0 &&
                (counts.size() < mostPlaces || counts.contains(placeOf(extra)))) {
                ++counts[placeOf(extra)];
            }
        });
        // Whichever message has a place has the usual ones before it too.
        std::int64_t mostOfALater = 0;
        for (const auto& [place, count] : counts) {
            if (count * 4 >= mostOfALater) {
                usual_.push_back(place);
            }
            mostOfALater = std::max(mostOfALater, count);
        }
        std::ranges::reverse(usual_);
    }

    /// How many frames of its message come before it.
    std::int64_t indexOf(std::int64_t extra) const {
        return std::ranges::upper_bound(usual_, placeOf(extra)) - usual_.begin() - 1;
    }

private:
    std::vector<std::int64_t> usual_;
};

class Unwrapper {
public:
    explicit Unwrapper(std::optional<std::int64_t> modulus) : modulus_(modulus) {}

    std::int64_t operator()(std::int64_t value) {
        const std::int64_t last = std::exchange(last_, value);
        unwrapped_ =
            modulus_ && last != missing ? unwrapped_ + shortestMove(last, value, modulus_) : value;
        return unwrapped_;
    }

private:
    std::optional<std::int64_t> modulus_;
    std::int64_t last_ = missing;
    std::int64_t unwrapped_ = 0;
};

struct Message {
    std::int64_t number = 0;
    /// As far as they were seen.
    std::int64_t frames = 0;
    bool ended = false;
    /// Unsigned, as any number may be sent, and the sums then wrap.
    std::uint64_t firstFrame = 0;
};

/// Makes one of the parts of a message that come in a row.
class Messages {
public:
    void add(const Message& part) {
        if (open_ && open_->number == part.number) {
            open_->frames = std::max(open_->frames, part.frames);
            open_->ended = open_->ended || part.ended;
        } else if (const std::optional<Message> whole = std::exchange(open_, part)) {
            all_.add(*whole);
        }
    }
    SpillList<Message> finish() {
        if (open_) {
            all_.add(*open_);
        }
        return std::move(all_);
    }

private:
    SpillList<Message> all_;
    std::optional<Message> open_;
};

/// In the order of their numbers.
SpillList<Message> messagesOf(const TrackReader& track, const Places& places,
                              std::optional<std::int64_t> modulus) {
    Messages seen;
    Unwrapper unwrap(modulus);
    forEach<sequenceColumn, extraColumn>(track, [&](std::int64_t number, std::int64_t extra) {
        seen.add({unwrap(number), places.indexOf(extra) + 1, isLast(extra)});
    });
    SpillList<Message> parts = seen.finish();
    sortBy(parts, &Message::number);
    Messages merged;
    for (const Message each : parts) {
        merged.add(each);
    }
    return merged.finish();
}

/// Where the message of that number is. It is sought first near the last one.
std::size_t placeAmong(SpillList<Message>::Reader& messages, std::size_t count, std::size_t last,
                       std::int64_t number) {
    constexpr std::size_t near = 8;
    std::size_t low = last - std::min(last, near);
    std::size_t high = std::min(last + near, count - 1);
    low = messages[low].number <= number ? low : 0;
    high = messages[high].number >= number ? high : count - 1;
    while (low < high) {
        const std::size_t middle = std::midpoint(low, high);
        if (messages[middle].number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

} // namespace

std::shared_ptr<PackedTrack> countFragments(const TrackReader& track,
                                            std::optional<std::int64_t> modulus) {
    const Places places(track);
    SpillList<Message> messages = messagesOf(track, places, modulus);
    // A message whose end was lost, or all of it, is taken to be as long as the one before.
    const auto firstEnded = std::ranges::find_if(messages, &Message::ended);
    std::int64_t usualFrames = firstEnded != messages.end() ? (*firstEnded).frames : 1;
    std::uint64_t frame = 0;
    std::uint64_t due = 0;
    messages.rewrite([&](Message& message) {
        const auto number = static_cast<std::uint64_t>(message.number);
        message.firstFrame = frame + (number - due) * static_cast<std::uint64_t>(usualFrames);
        usualFrames = message.ended ? message.frames : std::max(usualFrames, message.frames + 1);
        frame = message.firstFrame + static_cast<std::uint64_t>(usualFrames);
        due = number + 1;
    });
    SpillList<Message>::Reader reader(messages);
    std::size_t own = 0;
    Unwrapper unwrap(modulus);
    return renumbered(track, [&](const Row& row) {
        own = placeAmong(reader, messages.size(), own, unwrap(row[sequenceColumn]));
        const auto index = static_cast<std::uint64_t>(places.indexOf(row[extraColumn]));
        return static_cast<std::int64_t>((reader[own].firstFrame + index) << 1 >> 1);
    });
}

} // namespace takt

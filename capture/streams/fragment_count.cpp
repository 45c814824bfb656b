#include "capture/streams/fragment_count.h"

#include "capture/streams/flow_rows.h"

#include <algorithm>
#include <map>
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

/// In the order of their numbers.
std::vector<Message> messagesOf(const TrackReader& track, const Places& places,
                                std::optional<std::int64_t> modulus) {
    std::vector<Message> messages;
    const auto add = [](std::vector<Message>& list, const Message& part) {
        if (list.empty() || list.back().number != part.number) {
            list.push_back(part);
        }
        list.back().frames = std::max(list.back().frames, part.frames);
        list.back().ended = list.back().ended || part.ended;
    };
    Unwrapper unwrap(modulus);
    forEach<sequenceColumn, extraColumn>(track, [&](std::int64_t number, std::int64_t extra) {
        add(messages, {unwrap(number), places.indexOf(extra) + 1, isLast(extra)});
    });
    std::ranges::sort(messages, {}, &Message::number);
    std::vector<Message> merged;
    for (const Message& each : messages) {
        add(merged, each);
    }
    return merged;
}

} // namespace

std::shared_ptr<MemoryTrack> countFragments(const TrackReader& track,
                                            std::optional<std::int64_t> modulus) {
    const Places places(track);
    std::vector<Message> messages = messagesOf(track, places, modulus);
    // A message whose end was lost, or all of it, is taken to be as long as the one before.
    const auto firstEnded = std::ranges::find_if(messages, &Message::ended);
    std::int64_t usualFrames = firstEnded != messages.end() ? firstEnded->frames : 1;
    std::uint64_t frame = 0;
    std::uint64_t due = 0;
    for (Message& message : messages) {
        const auto number = static_cast<std::uint64_t>(message.number);
        message.firstFrame = frame + (number - due) * static_cast<std::uint64_t>(usualFrames);
        usualFrames = message.ended ? message.frames : std::max(usualFrames, message.frames + 1);
        frame = message.firstFrame + static_cast<std::uint64_t>(usualFrames);
        due = number + 1;
    }
    Unwrapper unwrap(modulus);
    return renumbered(track, [&](const Row& row) {
        const auto own =
            std::ranges::lower_bound(messages, unwrap(row[sequenceColumn]), {}, &Message::number);
        const auto index = static_cast<std::uint64_t>(places.indexOf(row[extraColumn]));
        return static_cast<std::int64_t>((own->firstFrame + index) << 1 >> 1);
    });
}

} // namespace takt

#pragma once

#include "capture/decode/capture_span.h"
#include "capture/decode/fcs_check.h"
#include "capture/decode/filter.h"
#include "capture/decode/tunnels.h"
#include "capture/taps/live_prefix.h"
#include "capture/taps/preemption.h"
#include "core/model/notice.h"

#include <array>
#include <bitset>
#include <deque>
#include <functional>
#include <map>

namespace takt {

/// What a reading of a capture has to say besides its frames.
struct CaptureNotes {
    /// Every packet record, before the filter.
    std::int64_t frames = 0;
    /// False if a file was cut off or damaged after its header.
    bool whole = true;
    Notices notices;
    /// Which timestamps were used, in words.
    std::string timestamps;
    /// One of `timestamp_sources`, if the records show it.
    std::optional<std::string> timestampSource;
    std::optional<std::int64_t> drops;
    /// Before the filter.
    CaptureSpan span;
};

/// Turns a source's records into Ethernet frames without FCS, each with its best timestamp.
class FrameReader {
public:
    FrameReader(FrameSource& source, std::optional<Filter> filter,
                std::optional<Trailer> trailer = {});

    /// For files, before the first frame: searches their first records for a timestamp of unknown
    /// layout.
    void searchForTimestamps();
    /// The first records, unwrapped, with any trailer still on. After `searchForTimestamps`.
    const std::vector<Frame>& firstFrames() const { return firstFrames_; }
    const std::optional<Trailer>& trailer() const { return trailer_; }

    /// Those that pass the filter, and are not damaged. `idle` is called now and then.
    bool next(Frame& frame, const std::function<void()>& idle);
    /// The same frames as `next` gives, but faster.
    void forEach(const std::function<void(std::span<const Frame>)>& visit,
                 const std::function<void()>& idle);

    CaptureNotes notes() const;
    /// Of the records so far, and of a live source's silence after them.
    CaptureSpan span() const;

private:
    /// What a port's first frames have shown.
    struct Learnt {
        int trialsLeft = 32;
        FcsCheck fcs;
        /// The time in its latest Metamako trailer.
        std::optional<Nanos> metamako;
        /// Its records have the prefix of ProfiShark's live mode.
        bool prefixed = false;
    };

    Learnt& portOf(const Frame& frame);
    bool nextRecord(Frame& frame);
    bool accept(Frame& frame);
    std::size_t acceptPlain(std::span<Frame> records);
    bool unwrap(Frame& frame);
    void takeOffTrailers(Frame& frame, Learnt& port);
    void explainDrops(CaptureNotes& notes) const;
    void explainTimestamps(CaptureNotes& notes) const;

    FrameSource& source_;
    std::optional<Filter> filter_;
    std::optional<Trailer> trailer_;
    /// A trailer's whole length, where an FCS shows it.
    std::optional<std::size_t> trailerBytes_;
    std::optional<LivePrefixClock> prefixClock_;
    PaceCheck pace_;
    Preemption preemption_;
    Tunnels tunnels_;
    std::vector<Learnt> ports_;
    /// Those whose frames have shown that nothing follows them.
    std::bitset<64> plainPorts_;

    std::deque<std::vector<std::uint8_t>> copies_;
    std::vector<Frame> ahead_;
    std::size_t replayed_ = 0;
    std::vector<Frame> firstFrames_;

    std::int64_t records_ = 0;
    std::int64_t otherRecords_ = 0;
    std::int64_t accepted_ = 0;
    std::int64_t untimed_ = 0;
    std::int64_t damaged_ = 0;
    std::int64_t degraded_ = 0;
    std::int64_t overflows_ = 0;
    std::int64_t hostsOwn_ = 0;
    CaptureSpan span_;
    std::array<std::int64_t, 9> timestamps_{};
    std::map<std::uint16_t, std::int64_t> undecoded_;
    bool refusedTagged_ = false;
};

/// A tap's own clock made it.
inline bool isHardware(Timestamp timestamp) {
    return timestamp != Timestamp::record && timestamp != Timestamp::erf &&
           timestamp != Timestamp::liveHost;
}

} // namespace takt

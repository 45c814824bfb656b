// Reads what takt-probe writes; probes/wire/record.h has the format.
#pragma once

#include "capture/files/input_file.h"
#include "core/import/received_frames.h"
#include "core/import/replies.h"
#include "core/model/run.h"

namespace takt {

/// A probe's output so far. It can be fed in pieces of any size, from a file or a running probe.
class Recording {
public:
    /// Throws BrokenFile at damage, and InputError for a later format.
    void feed(Bytes bytes);
    /// What was fed ends in the middle of a record.
    bool cutOff() const { return !unread_.empty(); }

    /// Empty until it has come.
    KeyValues hello;
    bool ready = false;
    std::optional<KeyValues> end;
    /// Those of a sender, a client or a wake-up test, each of which knows its stream. A client's
    /// grow in number with its responders.
    std::vector<std::shared_ptr<GrowingTrack>> tracks;
    /// What a receiver saw.
    ReceivedFrames received;
    std::optional<Replies> replies;
    /// Samples that the probe threw away because its output was read too slowly.
    std::uint64_t overruns = 0;

    /// Gets the records of frames and of late cycles.
    std::function<void(std::uint32_t type, Bytes body)> onOtherRecord;

    /// One of the end record's totals.
    std::optional<std::int64_t> total(const std::string& key) const;

private:
    void take(std::uint32_t type, Bytes body);
    void takeHello(Bytes body);
    void takeEnd(Bytes body);
    void declareTrack(Bytes body);
    void addSamples(Bytes body);

    std::vector<std::uint8_t> unread_;
    bool begun_ = false;
    std::optional<ProbeStream> stream_;
    std::map<std::uint32_t, std::shared_ptr<GrowingTrack>> declared_;
};

/// Lines of key=value.
KeyValues parseKeyValues(std::string_view text);

bool isRecording(const InputFile& file);

} // namespace takt

// What a round-trip run holds besides its main measurement.
#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

namespace takt {

/// A run's measurements by their role. Each list has positions among them.
struct RoundTripAccount {
    /// The whole trip first, then the client's jitter, the parts and the other timestamps' trips.
    std::vector<std::size_t> parts;
    /// Silent ones first, then those with any other trouble, then the rest.
    std::vector<std::size_t> responders;
    /// Its requests were broadcast or multicast.
    bool group = false;
    /// Expected by number only, and never heard, so that their addresses are not known.
    std::int64_t unheard = 0;
    /// All that were expected and never answered, with those.
    std::int64_t silent = 0;
};

/// Empty unless the run is a round-trip client's.
std::optional<RoundTripAccount> roundTripAccount(const Run& run);

/// Its samples are those of all a group's responders, several to a cycle.
bool isOfAllResponders(const Picked& picked);

/// It answered though the plan did not list it, and is no part of the whole.
bool isUnlisted(const Measurement& responder);

/// "silent", "ok", or what went wrong: "lost, missed".
std::string responderVerdict(const Summary& summary);

/// In both, the first column is the measurement's index, where the row has one.
Table partsTable(const Run& run, const RoundTripAccount& account);
Table respondersTable(const Run& run, const RoundTripAccount& account);

/// Who was slowest, who lost replies and who never answered, in a few lines however many they are.
std::vector<std::string> responderNotes(const Run& run, const RoundTripAccount& account);

} // namespace takt

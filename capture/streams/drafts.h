// Streams are told apart only once all their frames are known. A live capture that may never get
// there keeps a draft of each flow: a track that only grows, and so can be stored as it does.
#pragma once

#include "capture/streams/stream.h"
#include "core/model/progress.h"

namespace takt {

/// Describes a flow's draft with what `streamsOfDrafts` needs of its key and description.
TrackInfo draftInfo(const FlowKey& key, const Description& description,
                    std::optional<std::int64_t> modulus);

bool isDraft(const TrackInfo& info);

/// The streams that the capture would have had, if it had ended there. Their names may say more
/// than is needed to tell them apart. Throws InputError if a draft is not valid.
Tracks streamsOfDrafts(const Tracks& drafts, const Progress& progress = {});

} // namespace takt

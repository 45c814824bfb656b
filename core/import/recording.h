// Reads what takt-probe writes; probes/wire/record.h has the format.
#pragma once

#include "capture/input_file.h"
#include "core/model/memory_track.h"
#include "core/model/run.h"

namespace takt {

struct Recording {
    KeyValues hello;
    /// Empty if the probe never wrote its end record.
    std::optional<KeyValues> end;
    std::vector<std::shared_ptr<const MemoryTrack>> tracks;
    /// Samples that the probe threw away because its output was read too slowly.
    std::uint64_t overruns = 0;
    /// Why the file could not be read to its end, to follow "The file ".
    std::optional<std::string> fault;
};

bool isRecording(const InputFile& file);

/// Throws InputError if the hello record is not whole, or is of a later format.
Recording readRecording(InputFile& file, const Progress& progress);

} // namespace takt

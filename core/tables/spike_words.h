// Whose fault a late cycle was, in words.
#pragma once

#include "core/model/spike.h"

namespace takt {

/// "woke late"
std::string causeTitle(Cause cause);
/// "held up by kworker/1:2 on CPU 1"
std::string groupTitle(const SpikeGroup& group);

struct Remedy {
    /// Those of a plan that address it. None if it is for the program or the far end.
    std::vector<std::string> keys;
    std::string words;
};

Remedy remedyFor(const SpikeGroup& group);

/// "Frame 12 was done 3.1 ms after it was due. The probe woke late. On CPU 1 of talker, the task
/// hog took 3 ms of that."
std::string spikeWords(const Spike& spike);
/// "Where the time went: ran long, 2.1 ms (usually 40 µs)." Empty if that is not known.
std::string partsWords(const Spike& spike);
/// "Kernel stack of kworker/1:2, innermost first: a, b." Empty if there is none.
std::string stackWords(const Spike& spike);
/// "43 cycles were late. 41 of 43: held up by kworker/1:2 on CPU 1."
std::string censusWords(const SpikeCensus& census);

} // namespace takt

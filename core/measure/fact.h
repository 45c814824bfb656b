#pragma once

#include <string>

namespace takt {

/// One result, in words.
struct Fact {
    std::string label;
    /// Rounded for a glance, or why it is not known.
    std::string value;
    /// To the nanosecond, where `value` is rounded; else the same.
    std::string exact;
    std::string definition;
    /// Frames were lost, copied, reordered or held up.
    bool alarming = false;
    bool known = true;
    /// It is left out where there is little room.
    bool minor = false;
    /// The run's label, notes or verdict say it too.
    bool toldElsewhere = false;
    bool isVerdict = false;
};

} // namespace takt

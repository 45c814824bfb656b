// The tags that a switch chip adds on its CPU port, as a capture on a DSA conduit has them.
#pragma once

#include "capture/frame_source.h"

namespace takt {

/// These make the frame what it is on the switch's own port, which becomes its tap port. False if
/// it is too short. Its bytes are then valid until the next call.
bool takeOffMarvellTag(Frame& frame);
bool takeOffBroadcomTag(Frame& frame);

} // namespace takt

#include "core/import/excerpt.h"

#include "capture/files/pcap_writer.h"
#include "core/import/capture_import.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {

Excerpt excerptOf(const std::vector<std::string>& files, const ImportOptions& options, Nanos time,
                  Nanos reach, const Progress& progress) {
    CaptureFiles capture(files, false);
    PcapWriter writer;
    Excerpt excerpt;
    bool found = false;
    readFrames(capture, captureOptionsOf(options), progress, [&](const Frame& frame) {
        if (frame.time == missing || std::abs(frame.time - time) > reach) {
            return;
        }
        if (++excerpt.frames > Excerpt::mostFrames) {
            throw InputError(fmt::format("That is over {} frames. Choose a shorter time around it.",
                                         formatCount(Excerpt::mostFrames)));
        }
        found = found || frame.time == time;
        writer.add(frame);
    });
    if (!found) {
        throw InputError(fmt::format(
            "{} has no frame at that sample's time, so it is not the capture that was measured.",
            files.front()));
    }
    excerpt.pcap = writer.bytes();
    return excerpt;
}

} // namespace takt

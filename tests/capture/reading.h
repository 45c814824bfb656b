// Generated captures, as we read them and as tshark does.
#pragma once

#include "capture/read_capture.h"
#include "tests/support/captures.h"

namespace takt::test {

using Values = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

inline const std::string probeName = "UDP 10.0.0.1:7788 > 10.0.0.2:7788";

/// Does nothing, unless scripts/fuzz runs the tests.
void keepAsSeed(const std::string& file);

Capture readBytes(const std::string& file, const CaptureOptions& options = {});
Values column(const Capture& capture, std::size_t stream, std::string_view name);
const TrackInfo& infoOf(const Capture& capture, std::size_t stream = 0);
Texts names(const Capture& capture);
Values timesOf(const Records& records);

bool hasTshark();
/// The field's first value in each frame that has it.
Texts tsharkField(const std::string& file, const std::string& field, const Texts& options = {});
/// Of decimal or 0x numbers. Seconds with nine decimals come out as ns.
Values numbersOf(const Texts& texts);

} // namespace takt::test

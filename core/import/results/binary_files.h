#pragma once

#include "capture/files/input_file.h"

namespace takt {

/// Why a file that is no capture and no text cannot be read, to follow its name. It may read on.
std::string faultOfBinary(InputFile& file, const Progress& progress);

} // namespace takt

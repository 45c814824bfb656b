#pragma once

#include <string>

namespace takt {

/// Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string validUtf8(const std::string& text);

} // namespace takt

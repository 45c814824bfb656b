#pragma once

#include <string>

namespace takt::lab {

/// A command line as it may be stored: without the value of any NAME=VALUE or --NAME VALUE whose
/// name speaks of a password, secret, token, credential or key, and without a URL's password.
std::string withoutSecrets(const std::string& commandLine);

} // namespace takt::lab

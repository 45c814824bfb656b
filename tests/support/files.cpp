#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace takt::test {

TempDir::TempDir() {
    std::string pattern = (std::filesystem::temp_directory_path() / "taktlab-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::runtime_error("cannot make " + pattern);
    }
    path_ = pattern;
}

TempDir::~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string readFile(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + path.string());
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    if (!(file << bytes).flush()) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

std::filesystem::path sourceDir() {
    return TAKTLAB_SOURCE_DIR;
}

std::filesystem::path binaryDir() {
    return TAKTLAB_BINARY_DIR;
}

std::string programPath(std::string_view name) {
    return (binaryDir() / "bin" / name).string();
}

} // namespace takt::test

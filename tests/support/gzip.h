#pragma once

#include "tests/support/files.h"

#include <zlib.h>

namespace takt::test {

inline std::string gzipped(const std::string& bytes) {
    const TempDir folder;
    gzFile file = gzopen((folder / "packed").c_str(), "wb");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    return readFile(folder / "packed");
}

} // namespace takt::test

#pragma once

#include "core/workbench/output/output_guard.h"

#include <memory>
#include <string>
#include <string_view>

class QSaveFile;

namespace takt {

/// A file that appears whole or not at all: until `commit`, an old one of that name stays as it
/// was.
class OutputFile {
public:
    /// Throws InputError if it cannot be made, or as `refuseToReplace` does. So does `commit`, as
    /// much may have happened since. Other failures are SystemErrors.
    explicit OutputFile(const std::string& path, OutputKind kind = OutputKind::result);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view bytes);
    void commit();

private:
    std::string failure() const;

    std::unique_ptr<QSaveFile> file_;
    OutputKind kind_;
};

void writeWhole(const std::string& path, std::string_view bytes,
                OutputKind kind = OutputKind::result);

/// In lower case, with its dot.
std::string endingOf(const std::string& path);

} // namespace takt

#pragma once

#include <memory>
#include <string>
#include <string_view>

class QSaveFile;

namespace takt {

/// A file that appears whole or not at all: until `commit`, an old one of that name stays as it
/// was.
class OutputFile {
public:
    /// Throws InputError if it cannot be made. The others throw SystemError.
    explicit OutputFile(const std::string& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view bytes);
    void commit();

private:
    std::string failure() const;

    std::unique_ptr<QSaveFile> file_;
};

void writeWhole(const std::string& path, std::string_view bytes);

/// In lower case, with its dot.
std::string endingOf(const std::string& path);

} // namespace takt

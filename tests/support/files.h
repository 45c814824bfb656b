#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace takt::test {

/// A new folder that is removed with its contents at the end of the scope.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    std::string operator/(std::string_view name) const { return (path_ / name).string(); }
    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view bytes);

std::filesystem::path sourceDir();
std::filesystem::path binaryDir();
/// The path of one of the programs that this build made.
std::string programPath(std::string_view name);

} // namespace takt::test

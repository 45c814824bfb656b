// Each target gives one kind of input to its parsers. It may end in an InputError, and in no other
// way: any other exception, or a result that cannot be true, is a finding.
#pragma once

#include "core/model/run.h"

#include <functional>
#include <map>

namespace takt::fuzz {

using Target = void(std::string_view input);

Target capture;
Target delay;
Target frames;
Target stream;
Target file;
Target trace;
Target plan;
Target words;
Target schedule;
Target replies;
Target guard;
Target workspace;
Target chunk;

/// By the names that scripts/fuzz takes.
const std::map<std::string, Target*>& targets();

/// Throws std::logic_error.
void expect(bool truth, const char* claim);
/// Its figures are possible, and can be drawn.
void expectSound(const RunData& data);

/// Whether it ended without an InputError.
bool accepted(const std::function<void()>& read);

/// The input as a file that is on no disk.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes);
    ~MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    std::string path() const { return "/proc/self/fd/" + std::to_string(fd_); }

private:
    int fd_;
};

} // namespace takt::fuzz

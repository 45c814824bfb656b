#include "tests/fuzz/targets.h"

#include "core/model/error.h"

#include <sys/mman.h>
#include <unistd.h>

namespace takt::fuzz {

const std::map<std::string, Target*>& targets() {
    static const std::map<std::string, Target*> all{
        {"capture", capture}, {"delay", delay},         {"frames", frames},    {"stream", stream},
        {"recording", file},  {"results", file},        {"csv", file},         {"trace", trace},
        {"plan", plan},       {"words", words},         {"replies", replies},  {"chunk", chunk},
        {"guard", guard},     {"workspace", workspace}, {"schedule", schedule}};
    return all;
}

void expect(bool truth, const char* claim) {
    if (!truth) {
        throw std::logic_error(std::string("It is not true that ") + claim);
    }
}

bool accepted(const std::function<void()>& read) {
    try {
        read();
    } catch (const InputError&) {
        return false;
    }
    return true;
}

MemoryFile::MemoryFile(std::string_view bytes) : fd_(memfd_create("input", MFD_CLOEXEC)) {
    expect(write(fd_, bytes.data(), bytes.size()) == std::ssize(bytes), "the input was written");
}

MemoryFile::~MemoryFile() {
    close(fd_);
}

} // namespace takt::fuzz

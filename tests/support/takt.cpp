#include "tests/support/takt.h"

namespace takt::test {

std::string Takt::file(const std::string& name, const std::string& bytes) const {
    writeFile(path(name), bytes);
    return path(name);
}

Finished Takt::run(std::vector<std::string> words, std::chrono::seconds limit) const {
    words.insert(words.begin() + 1, {"--workspace", workspace()});
    return runProgram(programPath("takt"), words, limit);
}

nlohmann::json Takt::json(std::vector<std::string> words) const {
    words.emplace_back("--json");
    const Finished finished = run(std::move(words));
    if (finished.status != 0) {
        throw std::runtime_error("status " + std::to_string(finished.status) + ": " + finished.err);
    }
    return nlohmann::json::parse(finished.out);
}

} // namespace takt::test

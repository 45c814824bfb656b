#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace takt::test {

struct Finished {
    int status = 0;
    std::string out;
    std::string err;
};

inline constexpr std::chrono::seconds usualLimit(120);

/// Runs a program with no shell, no input and no display. Throws if it cannot start, crashes, or
/// outlasts the limit.
Finished runProgram(const std::string& program, const std::vector<std::string>& arguments,
                    std::chrono::seconds limit = usualLimit);

} // namespace takt::test

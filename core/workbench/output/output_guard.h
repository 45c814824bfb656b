// What no output may replace. Every OutputFile asks, so a command need do so only to refuse early.
#pragma once

#include <string>

namespace takt {

/// From now on, this process knows that workspace's name and the sources of its runs. It always
/// knows the default one's, and a Workbench does this for its own.
void guardWorkspace(const std::string& path);

enum class OutputKind {
    result,
    /// It may replace another plan.
    plan
};

/// Throws InputError if the path leads, by whatever links, to any workspace or a file that belongs
/// beside one, to a plan, or to a file that a run of a known workspace was read from.
void refuseToReplace(const std::string& path, OutputKind kind = OutputKind::result);

} // namespace takt

#include "core/workbench/output/output_guard.h"

#include "core/lab/plan/plan.h"
#include "core/store/workspace.h"
#include "core/workbench/keeping/workspace_import.h"
#include "core/workbench/locations.h"
#include "core/workbench/output/output_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>

namespace takt {
namespace {

namespace fs = std::filesystem;

class Guarded {
public:
    static Guarded& instance() {
        static Guarded only;
        return only;
    }

    void add(const fs::path& workspace) {
        const std::scoped_lock lock(mutex_);
        workspaces_.insert(workspace);
    }

    std::set<fs::path> all() {
        const std::scoped_lock lock(mutex_);
        std::set<fs::path> known = workspaces_;
        try {
            known.insert(defaultWorkspacePath());
        } catch (const InputError&) {
            return known;
        }
        return known;
    }

private:
    std::mutex mutex_;
    std::set<fs::path> workspaces_;
};

/// The file that a write would reach. A link is followed even if its target is not there yet.
fs::path destinationOf(const fs::path& path) {
    constexpr int mostLinks = 40;
    std::error_code failed;
    fs::path file = fs::absolute(path, failed);
    for (int links = 0; links < mostLinks && fs::is_symlink(file, failed); ++links) {
        file = file.parent_path() / fs::read_symlink(file, failed);
    }
    const fs::path plain = fs::weakly_canonical(file, failed);
    return failed ? file : plain;
}

bool isWorkspace(const fs::path& file, const std::set<fs::path>& known) {
    std::error_code unknown;
    return (fs::is_regular_file(file, unknown) && isWorkspaceFile(file)) ||
           std::ranges::any_of(known,
                               [&](const fs::path& each) { return destinationOf(each) == file; });
}

bool isBesideWorkspace(const std::string& file, const std::set<fs::path>& known) {
    return std::ranges::any_of(std::array<std::string_view, 4>{"-wal", "-shm", "-journal", "-lock"},
                               [&](std::string_view suffix) {
                                   const std::string owner = file.substr(0, file.rfind('-'));
                                   return file.ends_with(suffix) &&
                                          (endingOf(owner) == workspaceEnding ||
                                           isWorkspace(owner, known));
                               });
}

bool isPlan(const fs::path& file) {
    if (endingOf(file) == ".toml") {
        return true;
    }
    try {
        lab::readPlan(file);
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

bool isSourceIn(const fs::path& workspace, const fs::path& file) {
    try {
        const std::optional<Workspace> opened = Workspace::openToRead(workspace);
        return opened && std::ranges::any_of(opened->sources(), [&](const std::string& source) {
                   std::error_code gone;
                   return fs::equivalent(source, file, gone);
               });
    } catch (const InputError&) {
        // A command that needs this workspace will say what is wrong with it.
        return false;
    }
}

/// Empty if it may be replaced.
std::string whatIsAt(const fs::path& file, OutputKind kind) {
    const std::set<fs::path> known = Guarded::instance().all();
    if (isWorkspace(file, known)) {
        return "a workspace or another database";
    }
    if (isBesideWorkspace(file, known)) {
        return "a part of a workspace";
    }
    if (std::error_code unknown; !fs::is_regular_file(file, unknown)) {
        return {};
    }
    for (const fs::path& workspace : known) {
        if (isSourceIn(workspace, file)) {
            return "the source of a run in " + workspace.string();
        }
    }
    return kind != OutputKind::plan && isPlan(file) ? "a plan" : "";
}

} // namespace

void guardWorkspace(const std::string& path) {
    std::error_code failed;
    if (const fs::path whole = fs::absolute(path, failed); !failed) {
        Guarded::instance().add(whole);
    }
}

void refuseToReplace(const std::string& path, OutputKind kind) {
    if (const std::string what = whatIsAt(destinationOf(path), kind); !what.empty()) {
        throw InputError(
            fmt::format("Will not write over {}, which is {}. Choose another name.", path, what));
    }
}

} // namespace takt

#pragma once

#include "tests/probes/support/probe.h"
#include "wire/control.h"

namespace takt::test {

inline constexpr const char* noDevice = "root may not make a user namespace here";

/// A runtime folder of its own, so that its guards meet no others.
class Device {
public:
    static bool available();

    /// What to put before a command. Root's guard would use /run, so root becomes another user.
    Words asPlainUser() const;
    Words guard(const Words& options = {}) const;

    std::string operator/(std::string_view name) const { return folder_ / name; }
    bool hasJournal() const;

    /// A step that adds this word, and a space, to the notes.
    Words note(const std::string& word) const;
    std::string notes() const;

private:
    TempDir folder_;
};

/// The workbench's side of wire/control.h.
class Guard : public Background {
public:
    using Background::Background;

    void ask(std::uint32_t type, std::uint32_t id, std::string_view bytes = {}) const;
    void ask(std::uint32_t type, std::uint32_t id, const Words& words) const;

    const Facts& hello();
    /// Reads until this id's DONE. Throws if the output ends first.
    Finished await(std::uint32_t id);
    /// Starts a script that first prints a process id, and returns that.
    pid_t startScript(std::uint32_t id, const std::string& script);
    /// Reads to the end. `err` is what the guard said with id 0.
    Finished ending();
    bool isDone(std::uint32_t id) const { return done_.contains(id); }

private:
    bool readReply();
    void readUntil(const std::function<bool()>& condition);

    Facts hello_;
    std::map<std::uint32_t, Finished> open_;
    std::map<std::uint32_t, Finished> done_;
};

/// A zombie is not.
bool isRunning(pid_t pid);

} // namespace takt::test

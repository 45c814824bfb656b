// Not with QProcess: after its clone(), ThreadSanitizer no longer sees the caller's locks.
#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace takt::test {
namespace {

struct Pipe {
    Pipe() {
        if (pipe2(ends.data(), O_CLOEXEC) != 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0) {
            throw std::system_error(errno, std::generic_category(), "pipe");
        }
    }
    ~Pipe() { std::ranges::for_each(ends, close); }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    void drainInto(std::string& text) const {
        std::array<char, 65536> bytes{};
        for (ssize_t count = 0; (count = read(ends[0], bytes.data(), bytes.size())) > 0;) {
            text.append(bytes.data(), static_cast<std::size_t>(count));
        }
    }

    std::array<int, 2> ends{};
};

std::vector<char*> environmentWithoutDisplay() {
    std::vector<char*> kept;
    for (char** each = environ; *each != nullptr; ++each) {
        const std::string_view entry = *each;
        if (!entry.starts_with("DISPLAY=") && !entry.starts_with("WAYLAND_DISPLAY=") &&
            !entry.starts_with("QT_QPA_PLATFORM=")) {
            kept.push_back(*each);
        }
    }
    kept.push_back(nullptr);
    return kept;
}

pid_t spawn(std::string program, std::vector<std::string> arguments, const Pipe& out,
            const Pipe& err) {
    std::vector<char*> argv{program.data()};
    for (std::string& word : arguments) {
        argv.push_back(word.data());
    }
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out.ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.ends[1], STDERR_FILENO);
    pid_t pid = 0;
    const int error = posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(),
                                   environmentWithoutDisplay().data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), program);
    }
    return pid;
}

} // namespace

Finished runProgram(const std::string& program, const std::vector<std::string>& arguments,
                    std::chrono::seconds limit) {
    using Clock = std::chrono::steady_clock;
    const Pipe out;
    const Pipe err;
    const pid_t pid = spawn(program, arguments, out, err);
    // Its end, and not that of its output, which a child of its own may keep open.
    const auto end = static_cast<int>(syscall(SYS_pidfd_open, pid, 0));
    const Clock::time_point deadline = Clock::now() + limit;
    Finished finished;
    int status = 0;
    for (bool ended = false; !ended;) {
        std::array<pollfd, 3> watched{
            {{out.ends[0], POLLIN}, {err.ends[0], POLLIN}, {end, POLLIN}}};
        poll(watched.data(), watched.size(), 100);
        if (Clock::now() > deadline) {
            kill(pid, SIGKILL);
        }
        ended = waitpid(pid, &status, WNOHANG) != 0;
        out.drainInto(finished.out);
        err.drainInto(finished.err);
    }
    close(end);
    if (!WIFEXITED(status)) {
        throw std::runtime_error(
            program + (Clock::now() > deadline ? " outlasted its limit\n" : " crashed\n") +
            finished.err);
    }
    finished.status = WEXITSTATUS(status);
    return finished;
}

} // namespace takt::test

#include "core/lab/device/process.h"

#include "core/model/error.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

namespace takt::lab {
namespace {

constexpr int momentMs = 100;

/// False at the end.
bool readInto(int fd, std::string& text) {
    std::array<char, 65536> bytes;
    const ssize_t count = recv(fd, bytes.data(), bytes.size(), MSG_DONTWAIT);
    text.append(bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

} // namespace

Process::Process(const Words& words) {
    // Sockets, because a write to a closed one can be made to fail without SIGPIPE.
    std::array<int, 2> stream{-1, -1};
    std::array<int, 2> errors{-1, -1};
    int error = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream.data()) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, errors.data()) != 0) {
        error = errno;
    } else {
        std::vector<char*> argv;
        for (const std::string& word : words) {
            argv.push_back(const_cast<char*>(word.c_str()));
        }
        argv.push_back(nullptr);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, stream[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, stream[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
        error = posix_spawnp(&pid_, argv[0], &actions, &attributes, argv.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(stream[1]);
    close(errors[1]);
    if (error != 0) {
        close(stream[0]);
        close(errors[0]);
        throw SystemError(fmt::format("Cannot start {} on this machine: {}.{}", words[0],
                                      std::strerror(error),
                                      words[0] == "ssh" ? " Install openssh-client." : ""));
    }
    stream_ = stream[0];
    errors_ = errors[0];
    wakeUp_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

Process::~Process() {
    shutdown(stream_, SHUT_WR);
    const Clock::time_point deadline = Clock::now() + grace_;
    while (waitpid(pid_, nullptr, WNOHANG) == 0) {
        if (Clock::now() > deadline) {
            kill(pid_, SIGKILL);
        }
        std::string ignored;
        readInto(stream_, ignored);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    for (const int fd : {stream_, errors_, wakeUp_}) {
        close(fd);
    }
}

bool Process::exchange(std::string& input, std::string& output, std::string& errors) {
    const auto wanted = static_cast<short>(input.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 3> watched{
        {{stream_, wanted, 0}, {errors_, POLLIN, 0}, {wakeUp_, POLLIN, 0}}};
    poll(watched.data(), watched.size(), momentMs);
    eventfd_t ignored = 0;
    eventfd_read(wakeUp_, &ignored);
    if (!input.empty()) {
        const ssize_t count =
            send(stream_, input.data(), input.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        input.erase(0, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    const bool open = readInto(stream_, output);
    if (!open) {
        // ssh says why it ended only after closing its output.
        poll(&watched[1], 1, 5 * momentMs);
    }
    if (errors_ >= 0 && !readInto(errors_, errors)) {
        close(std::exchange(errors_, -1));
    }
    return open;
}

void Process::interrupt() const {
    eventfd_write(wakeUp_, 1);
}

} // namespace takt::lab

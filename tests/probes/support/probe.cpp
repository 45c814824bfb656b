#include "tests/probes/support/probe.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace takt::test {

Finished runSend(const Words& options) {
    Words words{"send"};
    words.insert(words.end(), options.begin(), options.end());
    return runProgram(programPath("takt-probe"), words);
}

Recording recordSend(Words options) {
    options.insert(options.end(), {"--output", "-"});
    const Finished probe = runSend(options);
    if (probe.status != 0) {
        throw std::runtime_error(probe.err);
    }
    return parseRecording(probe.out);
}

BackgroundSend::BackgroundSend(const Words& options) {
    Words words{programPath("takt-probe"), "send"};
    words.insert(words.end(), options.begin(), options.end());
    std::vector<char*> argv;
    for (std::string& word : words) {
        argv.push_back(word.data());
    }
    argv.push_back(nullptr);

    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::runtime_error("cannot make a pipe");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_ / "errors").c_str(),
                                     O_WRONLY | O_CREAT, 0600);
    const int error = posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    output_ = ends[0];
    if (error != 0) {
        closeOutput();
        throw std::runtime_error("cannot start " + words[0]);
    }
}

BackgroundSend::~BackgroundSend() {
    if (pid_ != 0) {
        kill(pid_, SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    closeOutput();
}

void BackgroundSend::signal(int number) const {
    if (pid_ == 0 || kill(pid_, number) != 0) {
        throw std::runtime_error("the probe has already ended");
    }
}

void BackgroundSend::freeze() const {
    signal(SIGSTOP);
    siginfo_t change{};
    waitid(P_PID, static_cast<id_t>(pid_), &change, WSTOPPED | WEXITED | WNOWAIT);
}

std::string BackgroundSend::errorsSoFar() const {
    return readFile(folder_ / "errors");
}

void BackgroundSend::closeOutput() {
    if (output_ >= 0) {
        close(output_);
        output_ = -1;
    }
}

int BackgroundSend::exitStatus() {
    if (pid_ != 0) {
        int how = 0;
        waitUntil([&] { return waitpid(pid_, &how, WNOHANG) == pid_; });
        pid_ = 0;
        status_ = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    }
    return status_;
}

Finished BackgroundSend::finish() {
    Finished finished;
    std::array<char, 65536> buffer{};
    for (ssize_t length = 0; (length = read(output_, buffer.data(), buffer.size())) > 0;) {
        finished.out.append(buffer.data(), static_cast<std::size_t>(length));
    }
    finished.status = exitStatus();
    finished.err = errorsSoFar();
    return finished;
}

void waitUntil(const std::function<bool()>& condition) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > limit) {
            throw std::runtime_error("waited a minute in vain");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

} // namespace takt::test

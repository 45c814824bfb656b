#include "tests/probes/support/probe.h"

#include "tests/probes/support/frame.h"
#include "wire/record.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace takt::test {

Finished runSend(const Words& options) {
    return runProgram(programPath("takt-probe"), Words{"send"} + options);
}

Recording recordSend(Words options) {
    options.insert(options.end(), {"--output", "-"});
    const Finished probe = runSend(options);
    if (probe.status != 0) {
        throw std::runtime_error(probe.err);
    }
    return parseRecording(probe.out);
}

Words operator+(Words words, const Words& others) {
    words.insert(words.end(), others.begin(), others.end());
    return words;
}

Background::Background(Words command) {
    std::vector<char*> argv;
    for (std::string& word : command) {
        argv.push_back(word.data());
    }
    argv.push_back(nullptr);

    std::array<int, 2> ends{};
    std::array<int, 2> inputEnds{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0 || pipe2(inputEnds.data(), O_CLOEXEC) != 0) {
        throw std::runtime_error("cannot make a pipe");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, inputEnds[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_ / "errors").c_str(),
                                     O_WRONLY | O_CREAT, 0600);
    const int error = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    close(inputEnds[0]);
    output_ = ends[0];
    input_ = inputEnds[1];
    if (error != 0) {
        closeInput();
        closeOutput();
        throw std::runtime_error("cannot start " + command[0]);
    }
}

Background::~Background() {
    if (pid_ != 0) {
        kill(pid_, SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    closeInput();
    closeOutput();
}

void Background::signal(int number) const {
    if (pid_ == 0 || kill(pid_, number) != 0) {
        throw std::runtime_error("the probe has already ended");
    }
}

void Background::freeze() const {
    signal(SIGSTOP);
    siginfo_t change{};
    waitid(P_PID, static_cast<id_t>(pid_), &change, WSTOPPED | WEXITED | WNOWAIT);
}

std::string Background::errorsSoFar() const {
    return readFile(folder_ / "errors");
}

void Background::write(std::string_view bytes) const {
    if (::write(input_, bytes.data(), bytes.size()) != std::ssize(bytes)) {
        throw std::runtime_error("cannot write to the probe");
    }
}

std::string Background::read(std::size_t count) {
    std::string bytes(count, '\0');
    std::size_t filled = 0;
    for (ssize_t length = 1; filled < count && length > 0;) {
        pollfd watched{.fd = output_, .events = POLLIN};
        length =
            poll(&watched, 1, 60'000) == 1 ? ::read(output_, &bytes[filled], count - filled) : -1;
        if (length < 0) {
            throw std::runtime_error("the probe has said nothing for a minute");
        }
        filled += static_cast<std::size_t>(length);
    }
    bytes.resize(filled);
    outputSoFar_ += bytes;
    return bytes;
}

void Background::awaitReady() {
    read(TAKT_RECORDING_MAGIC_BYTES);
    for (std::uint64_t type = 0; type != TAKT_RECORD_READY;) {
        type = littleEndian(read(4));
        if (type == 0) {
            throw std::runtime_error("the probe ended before it was ready: " + errorsSoFar());
        }
        read(littleEndian(read(4)));
    }
}

void Background::closeInput() {
    if (input_ >= 0) {
        close(input_);
        input_ = -1;
    }
}

void Background::closeOutput() {
    if (output_ >= 0) {
        close(output_);
        output_ = -1;
    }
}

int Background::exitStatus() {
    if (pid_ != 0) {
        int how = 0;
        waitUntil([&] { return waitpid(pid_, &how, WNOHANG) == pid_; });
        pid_ = 0;
        status_ = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    }
    return status_;
}

Finished Background::finish() {
    while (!read(65536).empty()) {
    }
    return {.status = exitStatus(), .out = outputSoFar_, .err = errorsSoFar()};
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

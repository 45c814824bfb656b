#include "app/cli/lab_session.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <utility>

namespace takt::cli {
namespace {

constexpr int momentMs = 100;
// timeout(1) signals the process, and then its group.
constexpr std::chrono::milliseconds oneRequest(100);
constexpr const char* clearLine = "\r\x1b[K";

sigset_t stopSignals() {
    sigset_t caught;
    sigemptyset(&caught);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction now {};
        // Under nohup, a closed terminal is no reason to stop.
        if (number != SIGHUP ||
            (sigaction(number, nullptr, &now) == 0 && now.sa_handler != SIG_IGN)) {
            sigaddset(&caught, number);
        }
    }
    return caught;
}

} // namespace

LabSession::LabSession() {
    const sigset_t caught = stopSignals();
    pthread_sigmask(SIG_BLOCK, &caught, nullptr);
    signals_ = std::jthread([this, caught](const std::stop_token& over) {
        const timespec moment{.tv_nsec = momentMs * 1'000'000L};
        std::chrono::steady_clock::time_point first;
        while (!over.stop_requested()) {
            const int number = sigtimedwait(&caught, nullptr, &moment);
            const auto now = std::chrono::steady_clock::now();
            if (number > 0 && stop_.request_stop()) {
                first = now;
            } else if (number > 0 && now - first > oneRequest) {
                std::fputs("\ntakt: ended at once. The devices put themselves back.\n", stderr);
                _exit(128 + number);
            }
        }
    });
}

LabSession::~LabSession() {
    std::fputs(countersShown_ ? clearLine : "", stderr);
    const sigset_t caught = stopSignals();
    pthread_sigmask(SIG_UNBLOCK, &caught, nullptr);
}

void LabSession::say(const std::string& line) {
    std::fprintf(stderr, "%s%s\n", std::exchange(countersShown_, false) ? clearLine : "",
                 singleLine(line).c_str());
}

void LabSession::showCounters(const lab::Live& live) {
    const lab::LiveStream& first = live.streams.at(0);
    std::string line;
    for (const auto& [count, word] :
         {std::pair(first.sent, "sent"), std::pair(first.dropped, "dropped"),
          std::pair(first.seen, "seen")}) {
        line += count ? fmt::format("  {} {}", formatCount(*count), word) : "";
    }
    if (!live.samples.empty()) {
        const Measurement& main = live.recent.measurements[0];
        const Statistics& statistics = main.summary.statistics;
        line += main.metric == Metric::periodDeviation
                    ? "  latest peak-to-peak " + formatDuration(statistics.range.value())
                    : "  latest max " + formatDuration(statistics.max.value());
    }
    line += live.left ? "  " + formatWait(*live.left) + " left" : "";
    std::fprintf(stderr, "%s%s", clearLine, line.c_str());
    countersShown_ = true;
}

void LabSession::awaitUser(const std::string& request) {
    say(request + (request.ends_with('.') ? "" : ".") + " Then press Enter.");
    pollfd input{STDIN_FILENO, POLLIN, 0};
    for (char typed = 0; typed != '\n';) {
        progress().throwIfCancelled();
        if (poll(&input, 1, momentMs) == 1 && read(STDIN_FILENO, &typed, 1) != 1) {
            throw SystemError("There is no standard input on which to confirm that.");
        }
    }
}

Progress LabSession::analysis() {
    const std::stop_token stop = stop_.stop_requested() ? std::stop_token() : stop_.get_token();
    if (isatty(STDERR_FILENO) == 0) {
        return Progress(stop);
    }
    return Progress(stop, [this, shown = std::make_shared<int>(0)](double done) {
        if (const auto percent = static_cast<int>(done * 100); percent > *shown) {
            std::fprintf(stderr, "%s  analysing, %d %%", clearLine, *shown = percent);
            countersShown_ = true;
        }
    });
}

lab::Listener LabSession::listener() {
    lab::Listener listener{.onStep = [this](const std::string& step) { say(step); },
                           .onRequest = [this](const std::string& request) { awaitUser(request); },
                           .onAnalysis = [this] { return analysis(); }};
    if (isatty(STDERR_FILENO) != 0) {
        listener.onLive = [this](const lab::Live& live) { showCounters(live); };
    }
    return listener;
}

} // namespace takt::cli

#include "core/lab/device/guard_link.h"

#include "core/model/units.h"

#include <fmt/format.h>

#include <utility>

namespace takt::lab {
namespace {

constexpr std::size_t mostErrorBytes = 4096;
// Long enough for its children to stop, and for its undo steps.
constexpr std::chrono::seconds guardsGrace(40);

} // namespace

GuardLink::GuardLink(DevicePlan device, Login login)
    : device_(std::move(device)), login_(std::move(login)) {
    login_.process->setGrace(guardsGrace);
    thread_ = std::jthread([this](const std::stop_token& stop) { converse(stop); });
}

void GuardLink::converse(const std::stop_token& stop) {
    const std::stop_callback onStop(stop, [this] { login_.process->interrupt(); });
    const auto interval = std::chrono::nanoseconds(std::min(device_.lease / 5, nanosPerSecond));
    Clock::time_point nextBeat;
    std::string input;
    std::string errors;
    for (bool open = true; !stop.stop_requested();) {
        {
            const std::scoped_lock lock(mutex_);
            if (!takeGuardReplies(login_.output, news_)) {
                lost_ = "its guard sent something unreadable";
            }
            if (!open && !lost_) {
                const std::vector<std::string> said = linesOf(errors);
                lost_ = said.empty() ? "the connection ended"
                                     : "the connection ended (" + said.back() + ")";
            }
            changed_.notify_all();
            if (lost_) {
                return;
            }
            input += std::exchange(unsent_, {});
        }
        if (Clock::now() >= nextBeat) {
            input += guardRequest(TAKT_ASK_HEARTBEAT, {}, {});
            nextBeat = Clock::now() + interval;
        }
        open = login_.process->exchange(input, login_.output, errors);
        keepEnd(errors, mostErrorBytes);
    }
}

RequestId GuardLink::ask(takt_guard_request request, const Words& words) {
    std::string bytes;
    for (const std::string& each : words) {
        bytes += each + '\0';
    }
    if (bytes.size() + sizeof(RequestId) > TAKT_GUARD_MAX_BODY_BYTES) {
        throw InputError(
            fmt::format("{}: a command is longer than the maximum of 64 KiB.", device_.name));
    }
    const RequestId id{++lastId_};
    if (transcript_ != nullptr) {
        entries_[id] = transcript_->begin(device_.name, request, words);
    }
    tell(request, id, bytes);
    return id;
}

void GuardLink::tell(takt_guard_request request, RequestId child, const std::string& bytes) {
    const std::scoped_lock lock(mutex_);
    unsent_ += guardRequest(request, child, bytes);
    login_.process->interrupt();
}

News GuardLink::take(RequestId id) {
    std::unique_lock lock(mutex_);
    News news = std::move(news_[id]);
    news_.erase(id);
    if (const auto entry = entries_.find(id); entry != entries_.end()) {
        transcript_->add(entry->second, news);
    }
    if (lost_ && !news.status && news.out.empty() && news.err.empty()) {
        const std::string how = *lost_;
        lock.unlock();
        lose(how);
    }
    return news;
}

CommandResult GuardLink::await(RequestId id, Clock::duration limit, const Progress& progress) {
    const Clock::time_point deadline = Clock::now() + limit;
    CommandResult result;
    for (;;) {
        const News news = take(id);
        result.out += news.out;
        result.err += news.err;
        if (news.status) {
            result.status = *news.status;
            return result;
        }
        progress.throwIfCancelled();
        if (Clock::now() > deadline) {
            lose("it stopped answering");
        }
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::milliseconds(100),
                          [&] { return lost_ || news_.contains(id); });
    }
}

void GuardLink::lose(const std::string& how) {
    const std::scoped_lock lock(mutex_);
    lost_ = lost_.value_or(how);
    // A local guard can still hear that its input has ended, and is best left to finish.
    if (device_.ssh) {
        login_.process->setGrace({});
    }
    throw LinkLost(fmt::format(
        "{}: {}. Its guard undoes every change by itself within {}. If the guard was killed, run "
        "`takt restore {}`.",
        device_.name, *lost_, formatDuration(static_cast<double>(device_.lease)),
        device_.netns ? "PLAN" : shellText({device_.ssh.value_or("local")})));
}

} // namespace takt::lab

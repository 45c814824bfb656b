#pragma once

#include "core/lab/device/guard_messages.h"
#include "core/lab/device/login.h"
#include "core/lab/device/transcript.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace takt::lab {

/// The run cannot go on, but what it has measured is sound.
class RunCut : public SystemError {
public:
    using SystemError::SystemError;
};

/// The device can no longer be reached, so no later run can be made either.
class LinkLost : public RunCut {
public:
    using RunCut::RunCut;
};

/// The conversation of wire/control.h. A thread of its own keeps the lease renewed, so that slow
/// work on the workbench is not taken for a cut link.
class GuardLink {
public:
    GuardLink(DevicePlan device, Login login);

    /// The guard's first words have this id.
    static constexpr RequestId hello{0};

    /// From now on. It must outlive the link.
    void recordIn(Transcript* transcript) { transcript_ = transcript; }

    RequestId ask(takt_guard_request request, const Words& words = {});
    /// About a child that an earlier request started.
    void tell(takt_guard_request request, RequestId child, const std::string& bytes = {});
    /// Does not wait. Throws LinkLost if there will be no more.
    News take(RequestId id);
    /// Until it is done. Throws LinkLost if the device is silent for longer than the limit.
    CommandResult await(RequestId id, Clock::duration limit, const Progress& progress = {});
    /// Gives the device up, and throws LinkLost.
    [[noreturn]] void lose(const std::string& how);

private:
    void converse(const std::stop_token& stop);

    const DevicePlan device_;
    Login login_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::string unsent_;
    std::map<RequestId, News> news_;
    std::uint32_t lastId_ = 0;
    Transcript* transcript_ = nullptr;
    std::map<RequestId, std::size_t> entries_;
    std::optional<std::string> lost_;
    std::jthread thread_;
};

} // namespace takt::lab

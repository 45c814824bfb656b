#pragma once

#include "core/lab/run/listener.h"
#include "core/model/progress.h"

#include <thread>

namespace takt::cli {

/// The terminal during work in the lab. Steps and counters go to stderr. The first Ctrl-C, SIGTERM
/// or SIGHUP asks for a stop, of a run or of its analysis; the second ends takt, and the guards
/// then undo by themselves.
class LabSession {
public:
    LabSession();
    ~LabSession();
    LabSession(const LabSession&) = delete;
    LabSession& operator=(const LabSession&) = delete;

    Progress progress() const { return Progress(stop_.get_token()); }
    lab::Listener listener();

private:
    void say(const std::string& line);
    void showCounters(const lab::Live& live);
    Progress analysis();
    void awaitUser(const std::string& request);

    std::stop_source stop_;
    bool countersShown_ = false;
    std::jthread signals_;
};

} // namespace takt::cli

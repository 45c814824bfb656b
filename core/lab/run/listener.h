// How work in the lab tells a user interface what is going on. All calls come from the working
// thread, and any function may be left empty.
#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/run.h"

#include <functional>

namespace takt::lab {

struct LiveStream {
    std::string name;
    /// Each is empty where it does not apply: a watch has no sender, and a run may have no capture.
    std::optional<std::int64_t> planned;
    std::optional<std::int64_t> sent;
    std::optional<std::int64_t> dropped;
    std::optional<std::int64_t> seen;
};

/// A run in the making, about twice a second.
struct Live {
    /// Which of how many runs, from 0.
    std::size_t index = 0;
    std::size_t total = 1;
    /// Of the whole campaign: the share that is done, and about how long the rest will take. A
    /// watch has neither.
    std::optional<double> done;
    std::optional<Nanos> left;
    std::vector<LiveStream> streams;
    /// The run, with each stream's main measurement over the latest frames only, and the samples of
    /// each of those. It has none until there is something to measure.
    Run recent;
    std::vector<std::shared_ptr<const Samples>> samples;
};

struct Listener {
    /// The step that is starting: "talker: waiting for ptp4l to lock".
    std::function<void(const std::string&)> onStep;
    /// Returns once the user has done what the words ask. It may throw Cancelled, or SystemError if
    /// nobody is there.
    std::function<void(const std::string&)> onRequest;
    std::function<void(const Live&)> onLive;
    /// A run has ended and is stored, and its analysis starts. The result follows that, and may
    /// stop it: the run then awaits its analysis. A stop that ended the run should not.
    std::function<Progress()> onAnalysis;
    /// A run has been stored for the last time.
    std::function<void(const Run&)> onRun;

    void step(const std::string& words) const {
        if (onStep) {
            onStep(words);
        }
    }
    Progress analysis() const { return onAnalysis ? onAnalysis() : Progress(); }
    void ask(const std::string& words) const {
        if (onRequest) {
            onRequest(words);
        }
    }
};

} // namespace takt::lab

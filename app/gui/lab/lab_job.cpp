#include "app/gui/lab/lab_job.h"

#include "app/gui/shared/labels.h"
#include "core/lab/run/bench.h"
#include "core/model/text.h"
#include "core/workbench/locations.h"

#include <cmath>
#include <numeric>
#include <thread>

namespace takt::gui {
namespace {

constexpr std::chrono::milliseconds moment(20);

double secondsOf(const lab::Cell& cell) {
    double longest = 0;
    for (const lab::StreamPlan& stream : cell.streams) {
        longest = std::max(longest, stream.periodNs * static_cast<double>(stream.count));
    }
    return longest / nanosPerSecond;
}

QString timeLeft(double seconds) {
    return seconds < 90 ? LabJob::tr("%1 s left").arg(std::llround(std::ceil(seconds)))
                        : LabJob::tr("%1 min left").arg(std::llround(seconds / 60));
}

struct Restored {
    QStringList words;
    QStringList problems;
};

Restored restoreAll(const std::vector<lab::DevicePlan>& devices, const Progress& progress) {
    Restored result;
    for (const lab::DevicePlan& device : devices) {
        try {
            const int steps = lab::restore(device, programDir(), progress);
            result.words << text(device.name +
                                 (steps > 0 ? ": undid " + formatCount(steps, "change") + "."
                                            : ": nothing was left to undo."));
        } catch (const SystemError& error) {
            result.problems << QString::fromUtf8(error.what());
        }
    }
    return result;
}

} // namespace

LabJob::LabJob(Workbench workbench) : workbench_(std::move(workbench)) {
    connect(&job_, &LatestJob::failed, this, &LabJob::failed);
    connect(&job_, &LatestJob::cancelled, this, [this] { emit stepped(tr("Stopped")); });
    connect(&job_, &LatestJob::progressed, this,
            [this](int percent) { emit progressed(percent, {}); });
    connect(&job_, &LatestJob::ended, this, [this] {
        emit changed();
        emit ended();
    });
}

template <typename Work, typename Done>
void LabJob::begin(const QString& words, Work work, Done done) {
    stopping_ = false;
    tapStarted_ = false;
    job_.start(std::move(work), std::move(done));
    emit started();
    emit changed();
    emit stepped(words);
}

void LabJob::post(std::function<void()> delivery) {
    QMetaObject::invokeMethod(this, std::move(delivery), Qt::QueuedConnection);
}

lab::Listener LabJob::listener(const Progress& progress) {
    return {.onStep =
                [this](const std::string& step) { post([=, this] { emit stepped(text(step)); }); },
            .awaitTap =
                [this, progress] {
                    post([this] { emit tapWanted(); });
                    while (!tapStarted_) {
                        progress.throwIfCancelled();
                        std::this_thread::sleep_for(moment);
                    }
                },
            .onLive = [this](const lab::Live& now) { post([=, this] { tell(now); }); },
            .onRun = [this](const Run& run) { post([=, this] { emit stored({run}); }); }};
}

void LabJob::tell(const lab::Live& now) {
    if (now.recent.run.id && std::exchange(announced_, now.recent.run.id) != now.recent.run.id) {
        Run begun = now.recent.run;
        // Those are of the latest frames only, and are not stored.
        begun.measurements.clear();
        emit stored({begun});
    }
    emit live(now);

    if (now.streams.empty() || !now.streams[0].planned) {
        return;
    }
    double done = 1;
    for (const lab::LiveStream& stream : now.streams) {
        done = std::min(done, static_cast<double>(stream.sent.value_or(0)) /
                                  static_cast<double>(stream.planned.value_or(1)));
    }
    const double whole = std::reduce(seconds_.begin(), seconds_.end());
    const double left =
        std::reduce(seconds_.begin() + static_cast<std::ptrdiff_t>(now.index), seconds_.end()) -
        done * seconds_.at(now.index);
    emit progressed(static_cast<int>(100 * (1 - left / whole)), timeLeft(left));
}

void LabJob::check(const lab::Plan& plan) {
    begin(
        tr("Checking %1").arg(text(plan.name)),
        [this, plan](const Progress& progress) {
            return lab::examine(plan, programDir(), listener(progress), progress);
        },
        [this](const auto& findings) { emit planChecked(findings); });
}

void LabJob::check(const lab::DevicePlan& device) {
    begin(
        tr("Checking %1").arg(text(device.name)),
        [this, device](const Progress& progress) {
            return lab::examine(device, programDir(), listener(progress), progress);
        },
        [this](const auto& findings) { emit deviceChecked(findings); });
}

void LabJob::rehearse(const lab::Plan& plan) {
    begin(
        tr("Reading the devices for a dry run"),
        [plan](const Progress& progress) { return lab::dryRun(plan, programDir(), progress); },
        [this](const auto& rehearsals) { emit rehearsed(rehearsals); });
}

void LabJob::restore(const std::vector<lab::DevicePlan>& devices) {
    begin(
        tr("Restoring the devices"),
        [devices](const Progress& progress) { return restoreAll(devices, progress); },
        [this](const Restored& result) {
            for (const QString& problem : result.problems) {
                emit failed(problem);
            }
            emit restored(result.words);
        });
}

void LabJob::run(const lab::Plan& plan) {
    seconds_.clear();
    std::ranges::transform(plan.cells, std::back_inserter(seconds_), secondsOf);
    begin(
        tr("Starting %1").arg(text(plan.name)),
        [this, plan](const Progress& progress) {
            return workbench_.runPlan(plan, listener(progress), progress);
        },
        [this](const lab::Outcome& outcome) {
            for (const std::string& problem : outcome.problems) {
                emit failed(text(problem));
            }
            emit ran(outcome);
        });
}

void LabJob::watch(const lab::WatchOptions& options) {
    begin(
        tr("Opening %1").arg(text(options.interface)),
        [this, options](const Progress& progress) {
            return workbench_.watch(options, {}, listener(progress), progress);
        },
        [this](const Run& run) {
            emit stored({run});
            emit ran({.runs = {run}});
        });
}

void LabJob::attach(const std::vector<std::string>& files, const AttachOptions& options) {
    begin(
        tr("Attaching the recording"),
        [this, files, options](const Progress& progress) {
            return workbench_.attach(files, options, progress);
        },
        [this](const Attachment& attachment) {
            emit stored(attachment.runs);
            emit attached(attachment);
        });
}

void LabJob::stop() {
    if (busy() && !std::exchange(stopping_, true)) {
        job_.cancel();
        emit changed();
        emit stepped(tr("Stopping"));
    }
}

void LabJob::resume() {
    tapStarted_ = true;
}

} // namespace takt::gui

#include "app/gui/lab/lab_job.h"

#include "app/gui/shared/labels.h"
#include "core/model/units.h"
#include "core/workbench/workbench.h"

#include <thread>

namespace takt::gui {
namespace {

constexpr std::chrono::milliseconds moment(20);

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

LabJob::~LabJob() {
    analysisStop_.request_stop();
}

template <typename Work, typename Done>
void LabJob::begin(const QString& words, Work work, Done done) {
    stopping_ = analysing_ = false;
    analysisStop_ = {};
    job_.start(std::move(work), std::move(done));
    emit started();
    emit changed();
    emit stepped(words);
}

lab::Listener LabJob::listener(const Progress& progress) {
    return {.onStep =
                [this](const std::string& step) {
                    mailbox_.post([=, this] { emit stepped(text(step)); });
                },
            .onRequest =
                [this, progress](const std::string& request) {
                    answered_ = false;
                    mailbox_.post([=, this] { emit requested(text(request)); });
                    while (!answered_) {
                        progress.throwIfCancelled();
                        std::this_thread::sleep_for(moment);
                    }
                },
            .onLive = [this](const lab::Live& now) { mailbox_.post([=, this] { tell(now); }); },
            .onAnalysis = [this] { return analysis(); },
            .onRun =
                [this](const Run& run) {
                    mailbox_.post([=, this] {
                        analysing_ = false;
                        emit stored({run});
                    });
                }};
}

Progress LabJob::analysis() {
    mailbox_.post([this] {
        analysing_ = true;
        stopping_ = analysisStop_.stop_requested();
        emit changed();
    });
    return Progress(analysisStop_.get_token(),
                    [this, shown = std::make_shared<int>(0)](double done) {
                        if (const auto percent = static_cast<int>(done * 100); percent > *shown) {
                            *shown = percent;
                            mailbox_.post([=, this] { emit progressed(percent, tr("analysing")); });
                        }
                    });
}

void LabJob::tell(const lab::Live& now) {
    if (now.recent.id && std::exchange(announced_, now.recent.id) != now.recent.id) {
        Run begun = now.recent;
        // Those are of the latest frames only, and are not stored.
        begun.measurements.clear();
        emit stored({begun});
    }
    emit live(now);

    if (now.done && now.left) {
        emit progressed(static_cast<int>(100 * *now.done), text(formatWait(*now.left) + " left"));
    }
}

void LabJob::check(const lab::Plan& plan) {
    begin(
        tr("Checking %1").arg(text(plan.name)),
        [this, plan](const Progress& progress) {
            return Workbench::examine(plan, listener(progress), progress);
        },
        [this](const auto& findings) { emit planChecked(findings); });
}

void LabJob::check(const lab::DevicePlan& device) {
    begin(
        tr("Checking %1").arg(text(device.name)),
        [this, device](const Progress& progress) {
            return Workbench::examine(device, listener(progress), progress);
        },
        [this](const auto& findings) { emit deviceChecked(findings); });
}

void LabJob::rehearse(const lab::Plan& plan) {
    begin(
        tr("Reading the devices for a dry run"),
        [this, plan](const Progress& progress) { return workbench_.dryRun(plan, false, progress); },
        [this](const auto& rehearsals) { emit rehearsed(rehearsals); });
}

void LabJob::restore(const std::vector<lab::DevicePlan>& devices) {
    begin(
        tr("Restoring the devices"),
        [devices](const Progress& progress) { return Workbench::restore(devices, progress); },
        [this](const lab::Restored& result) {
            for (const std::string& problem : result.problems) {
                emit failed(text(problem));
            }
            emit restored(texts(result.words));
        });
}

void LabJob::run(const lab::Plan& plan, bool resume) {
    begin(
        tr("Starting %1").arg(text(plan.name)),
        [this, plan, resume](const Progress& progress) {
            return workbench_.runPlan(plan, resume, listener(progress), progress);
        },
        [this](const lab::Outcome& outcome) {
            for (const std::string& problem : outcome.problems) {
                emit failed(text(problem));
            }
            emit ran(outcome);
        });
}

void LabJob::monitor(const lab::Plan& plan) {
    begin(
        tr("Monitoring %1").arg(text(plan.name)),
        [this, plan](const Progress& progress) {
            const auto tellOf = [this](const lab::Outcome& outcome) {
                mailbox_.post([=, this] {
                    for (const std::string& problem : outcome.problems) {
                        emit stepped(text(problem));
                    }
                    emit monitored();
                });
            };
            workbench_.monitor(plan, {}, listener(progress), tellOf, progress);
            return true;
        },
        [this](bool) { emit stepped(tr("The monitor has stopped")); });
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
        if (analysing_) {
            analysisStop_.request_stop();
        }
        emit changed();
        emit stepped(tr("Stopping"));
    }
}

void LabJob::leave() {
    analysisStop_.request_stop();
    stop();
}

void LabJob::answer() {
    answered_ = true;
}

} // namespace takt::gui

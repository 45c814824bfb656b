#include "app/gui/lab/lab_page.h"

#include "app/gui/lab/lab_dialogs.h"
#include "app/gui/lab/lab_results.h"
#include "app/gui/lab/plan/device_list.h"
#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/lab/plan/plan_editor.h"
#include "app/gui/lab/program_dialog.h"
#include "app/gui/lab/prompt.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"
#include "core/model/text.h"
#include "core/tables/spike_words.h"
#include "core/workbench/locations.h"

#include <QBoxLayout>
#include <QLocale>
#include <QMenu>
#include <QPushButton>

namespace takt::gui {
namespace {

QPushButton* buttonFor(QAction* action) {
    auto* button = new QPushButton(action->text().remove('&'));
    button->setToolTip(action->toolTip());
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    return button;
}

QString runNamesOf(const std::vector<Run>& runs) {
    QStringList names;
    for (const Run& run : runs) {
        names << LabPage::tr("%1 (run %2)")
                     .arg(text(singleLine(run.name)), QString::number(number(run.id.value())));
    }
    return names.join(", ");
}

} // namespace

LabPage::LabPage(const Workbench& workbench)
    : job_(workbench), running_(workbench.path()), editor_(new PlanEditor), prompt_(new Prompt),
      results_(new LabResults(job_, prompt_)), reason_(plainLabel()) {
    makeActions();
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setObjectName("lab");
    splitter->setHandleWidth(10);
    splitter->addWidget(editor_);
    splitter->addWidget(makeControls());
    splitter->setSizes({4400, 5600});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 10, 14, 4);
    layout->addWidget(splitter);

    connect(editor_, &PlanEditor::failed, this, &LabPage::failed);
    connect(&editor_->devices(), &DeviceList::checkWanted, this, &LabPage::checkDevice);
    connect(&editor_->document(), &PlanDocument::changed, this, &LabPage::refresh);
    connect(&editor_->document(), &PlanDocument::replaced, this, [this] {
        if (!job_.busy()) {
            prompt_->offer({});
            results_->forgetPlan();
            readiness_ = {};
            refresh();
        }
    });
    connectJob();
    refresh();
}

LabPage::~LabPage() {
    forgetPlan();
}

void LabPage::makeActions() {
    const auto make = [this](const QString& name, const char* keys, const QString& tip, auto slot) {
        auto* action = new QAction(name, this);
        action->setShortcut(QKeySequence(keys));
        action->setToolTip(tip);
        connect(action, &QAction::triggered, this, [this, action, slot] {
            editor_->finishTyping();
            if (action->isEnabled()) {
                slot();
            }
        });
        return action;
    };
    check_ = make(tr("&Check"), "F7",
                  tr("Applies each configuration, sends a few frames, and puts the devices back."),
                  [this] { check(); });
    start_ = make(tr("S&tart"), "F9", tr("Makes the plan's runs."), [this] { start(false); });
    resume_ = make(tr("Res&ume"), "Ctrl+F9",
                   tr("Makes only the runs that the plan's latest campaign lacks."),
                   [this] { start(true); });
    monitor_ = make(
        tr("Mo&nitor on its schedule"), "",
        tr("Runs a plan that has a schedule again and again, while this window is open."), [this] {
            results_->expectFrames();
            job_.monitor(*editor_->document().plan());
        });
    stop_ = make(tr("Sto&p"), "Shift+F9", tr("Keeps what was measured, and puts the devices back."),
                 [this] { job_.stop(); });
    rehearse_ = make(tr("&Dry run"), "",
                     tr("Shows each command that would change a device, and runs none."),
                     [this] { job_.rehearse(*editor_->document().plan()); });
    restore_ = make(tr("&Restore the devices"), "", {}, [this] { restore(); });
    watch_ = make(tr("&Watch an interface…"), "", {}, [this] { watch(); });
    program_ = make(tr("Watch &my program…"), "",
                    tr("Finds the late cycles of your own control loop, and their causes."),
                    [this] { watchProgram(); });
    attach_ = make(tr("Attach a tap's r&ecording…"), "", {}, [this] { attach(); });
}

QWidget* LabPage::makeControls() {
    reason_->setAccessibleName(tr("Readiness"));
    reason_->setWordWrap(true);
    reason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // Room for two lines from the start, so that nothing moves as the reason changes.
    reason_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
    auto* more = new QPushButton(tr("More"));
    more->setMenu(new QMenu(more));
    more->menu()->addActions({resume_, monitor_, rehearse_, restore_, program_, watch_, attach_});
    auto* buttons = new QHBoxLayout;
    for (QAction* action : {check_, start_, stop_}) {
        buttons->addWidget(buttonFor(action));
    }
    buttons->addSpacing(4);
    buttons->addWidget(reason_, 1);
    buttons->addWidget(more);

    auto* side = new QWidget;
    auto* layout = new QVBoxLayout(side);
    layout->setContentsMargins({});
    layout->addLayout(buttons);
    layout->addWidget(results_, 1);
    return side;
}

void LabPage::fillMenu(QMenu& menu) const {
    menu.addActions(editor_->fileActions());
    menu.addSeparator();
    menu.addActions({check_, start_, resume_, monitor_, stop_, rehearse_, restore_});
    menu.addSeparator();
    menu.addActions({program_, watch_, attach_});
}

LabPage::MainActions LabPage::mainActions() const {
    return {program_, check_, start_, stop_};
}

void LabPage::connectJob() {
    connect(&job_, &LabJob::changed, this, [this] {
        if (job_.busy()) {
            prompt_->offer({});
        }
        refresh();
    });
    connect(&job_, &LabJob::planChecked, this,
            [this](const std::vector<lab::Finding>& findings) { readiness_.checkEnded(findings); });
    connect(&job_, &LabJob::requested, this, [this](const QString& request) {
        if (!job_.stopping()) {
            prompt_->offer({request}, {{tr("Continue"),
                                        [this] {
                                            prompt_->offer({});
                                            job_.answer();
                                        }},
                                       {tr("Stop"), [this] { job_.stop(); }}});
        }
    });
    connect(&job_, &LabJob::ran, this, &LabPage::showOutcome);
    connect(&job_, &LabJob::attached, this, &LabPage::showAttachment);
    connect(&job_, &LabJob::restored, this,
            [this](const QStringList& words) { say(words, {}, false); });
    connect(&job_, &LabJob::failed, this, [this](const QString& problem) {
        afterStop_ = {};
        emit failed(inFormWords(problem));
    });
    connect(&job_, &LabJob::ended, this, [this] {
        compareAtEnd_ = false;
        if (std::exchange(runsPlan_, false)) {
            forgetPlan();
        }
        if (const std::function<void()> then = std::exchange(afterStop_, {})) {
            editor_->askBeforeLosingEdits(then);
        }
    });
}

void LabPage::openPlan(const QString& path) {
    editor_->open(path);
}

bool LabPage::reopenInterruptedPlan() {
    bool reopened = false;
    remembers_ =
        !editor_->attempt([&] { reopened = running_.reopen(editor_->document()); }) || reopened;
    if (reopened) {
        prompt_->offer(
            {tr("This plan was running when its window was last heard of. After a check, "
                "More > Resume does only what is missing.")});
    }
    return reopened;
}

void LabPage::forgetPlan() {
    if (std::exchange(remembers_, false)) {
        running_.forget();
    }
}

void LabPage::check() {
    readiness_.checkStarted(editor_->document());
    results_->expectFindings();
    job_.check(*editor_->document().plan());
}

void LabPage::start(bool resume) {
    results_->expectFrames();
    job_.run(*editor_->document().plan(), resume);
    runsPlan_ = remembers_ = true;
    editor_->attempt([this] { running_.remember(editor_->document()); });
}

void LabPage::runLoopbackCampaign() {
    editor_->open(text(resourceDir() / "plans/loopback-campaign.toml"), [this] {
        if (!job_.busy()) {
            compareAtEnd_ = true;
            start(false);
        }
    });
}

void LabPage::checkDevice(const std::string& name) {
    try {
        job_.check(editor_->document().toml()->device(name));
        results_->expectFindings();
    } catch (const InputError& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
}

void LabPage::restore() {
    const lab::PlanText& toml = *editor_->document().toml();
    std::vector<lab::DevicePlan> devices;
    try {
        for (const std::string& name : toml.keys({"devices"})) {
            devices.push_back(toml.device(name));
        }
        job_.restore(devices);
    } catch (const InputError& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
}

void LabPage::watch() {
    askWhatToWatch(this, [this](const lab::WatchOptions& options) {
        results_->expectFrames();
        job_.watch(options);
    });
}

void LabPage::watchProgram() {
    if (job_.busy()) {
        return;
    }
    editor_->askBeforeLosingEdits([this] {
        askWhichProgram(this, [this](const lab::PlanText& plan) {
            editor_->document().startNew(text(plan.text()));
            start(false);
        });
    });
}

void LabPage::attach() {
    askForRecording(this, [this](const std::vector<std::string>& files,
                                 const AttachOptions& options) { job_.attach(files, options); });
}

void LabPage::say(const QStringList& lines, const std::vector<Run>& runs, bool offerAttach) {
    std::vector<Answer> answers;
    if (offerAttach) {
        answers.push_back({tr("Attach the recording…"), [this] { attach(); }});
    } else if (!runs.empty()) {
        answers.push_back({runs.size() == 1 ? tr("Show the run") : tr("Compare them"),
                           [this, runs] { emit runsWanted(runs); }});
    }
    prompt_->offer(lines, answers);
    for (const QString& line : lines) {
        results_->log(line);
    }
}

void LabPage::showOutcome(const lab::Outcome& outcome) {
    QStringList parts;
    // A run that a full disk cut off is not among them, so "0 runs" could be untrue.
    if (!outcome.runs.empty() || outcome.problems.empty()) {
        parts << text(formatCount(std::ssize(outcome.runs), "run") + " stored");
    }
    if (!outcome.kept.empty()) {
        parts << tr("%1 kept from before").arg(outcome.kept.size());
    }
    if (!outcome.problems.empty()) {
        parts << text(formatCount(std::ssize(outcome.problems), "problem"));
    }
    QString words =
        (outcome.stopped ? tr("Stopped, with %1") : tr("Ended, with %1"))
            .arg(QLocale(QLocale::English, QLocale::UnitedKingdom).createSeparatedList(parts));
    const bool awaitsTap = std::ranges::any_of(
        outcome.runs, [](const Run& run) { return run.provenance.expectsTapFile; });
    words += awaitsTap ? tr(". Now stop the tap's recording.") : ".";
    const bool unfinished = outcome.stopped || !outcome.problems.empty();
    if (unfinished && outcome.all().size() > 1) {
        words += tr(" More > Resume does only what is missing.");
    }
    if (outcome.runs.size() == 1 && outcome.runs[0].spikes) {
        words += " " + text(censusWords(*outcome.runs[0].spikes));
    }
    say({words}, outcome.all(), awaitsTap);
    if (compareAtEnd_ && !unfinished) {
        emit runsWanted(outcome.all());
    }
}

void LabPage::showAttachment(const Attachment& attachment) {
    QStringList lines{tr("Got frames: %1.").arg(runNamesOf(attachment.runs))};
    if (!attachment.withoutFrames.empty()) {
        lines << tr("Left without frames: %1.").arg(runNamesOf(attachment.withoutFrames));
    }
    say(lines + texts(attachment.warnings), attachment.runs, false);
}

void LabPage::refresh() {
    const PlanDocument& document = editor_->document();
    const Readiness::Verdict verdict = readiness_.judge(document);
    const bool idle = !job_.busy();
    check_->setEnabled(idle && document.plan() != nullptr);
    rehearse_->setEnabled(check_->isEnabled());
    start_->setEnabled(idle && verdict.ready);
    resume_->setEnabled(start_->isEnabled());
    monitor_->setEnabled(start_->isEnabled() && document.plan()->schedule);
    stop_->setEnabled(!idle && !job_.stopping());
    restore_->setEnabled(idle && document.toml() != nullptr && !document.lacksDevices());
    watch_->setEnabled(idle);
    program_->setEnabled(idle);
    attach_->setEnabled(idle);
    editor_->devices().allowChecks(idle);
    const QString activity = job_.stopping() ? tr("Stopping…") : tr("The lab is at work.");
    reason_->setText(idle ? verdict.words : activity);
}

bool LabPage::holdsWork() const {
    return job_.busy() || editor_->document().modified();
}

void LabPage::windUp(const std::function<void()>& then) {
    const auto stop = [this, then] {
        if (job_.busy()) {
            afterStop_ = then;
            job_.leave();
        } else {
            editor_->askBeforeLosingEdits(then);
        }
    };
    if (job_.busy() && !job_.stopping()) {
        askQuestion(this,
                    tr("The lab is still at work. Stop it, put the devices back, and close? What "
                       "has been measured is kept."),
                    {{tr("&Stop and close"), stop}});
    } else {
        stop();
    }
}

} // namespace takt::gui

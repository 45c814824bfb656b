#include "app/gui/network/schedule_dialog.h"

#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"

#include <QComboBox>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPointer>

namespace takt::gui {
namespace {

struct ScheduleField {
    const char* key;
    const char* label;
    const char* hint;
};

constexpr std::array scheduleFields{
    ScheduleField{"plan", "Or the p&lan of",
                  "A run's name or id: its schedule, rate and priorities are taken"},
    ScheduleField{"rate", "Link &rate", "Such as 1Gbit, unless the capture tells it"},
    ScheduleField{"domain", "PTP &domain", "The lowest"},
    ScheduleField{"port", "&Port", "That of the main stream"},
    ScheduleField{"streams", "S&treams", "All; or parts of their names, with commas between"},
    ScheduleField{"priority", "Pr&iorities", "Each frame's PCP; or such as :7788=3, :7789=2"},
    ScheduleField{"offset", "&Offset",
                  "Added to the capture's times, such as 37s from UTC to TAI"}};

void checkAndKeep(QWidget* parent, const Run& run, const KeyValues& options,
                  const std::function<void()>& checked) {
    WindowContext& context = WindowContext::of(*parent);
    context.perform(
        QObject::tr("Checking the gates"),
        [&context, workbench = context.workbench(), page = QPointer(parent), run, options,
         checked](const Progress& progress) -> std::function<void()> {
            try {
                KeyValues all = options;
                if (const auto plan = all.extract("plan")) {
                    all.merge(workbench.gateOptionsOfPlan(workbench.find(plan.mapped())));
                }
                const std::shared_ptr<const GateCheck> check =
                    all.contains("schedule") ? workbench.gates(run, all, progress) : nullptr;
                return [&context, checked,
                        kept = workbench.keepGates(run.id.value(), all, check.get())] {
                    context.takeRuns({kept});
                    checked();
                };
            } catch (const InputError& error) {
                return [page, run, options, checked, problem = QString::fromUtf8(error.what())] {
                    if (page) {
                        askForSchedule(page, run, options, checked, problem);
                    }
                };
            }
        });
}

QComboBox* clockBox(const QString& chosen) {
    auto* box = new QComboBox;
    box->addItem(QObject::tr("The capture's PTP if it has any, else a fitted phase"), QString());
    box->addItem(QObject::tr("The capture's PTP"), "ptp");
    box->addItem(QObject::tr("A fitted phase, which checks only the shape"), "fit");
    box->addItem(QObject::tr("The capture's own, which has the schedule's time"), "capture");
    box->setCurrentIndex(std::max(box->findData(chosen), 0));
    return box;
}

} // namespace

void askForSchedule(QWidget* parent, const Run& run, const KeyValues& options,
                    const std::function<void()>& checked, const QString& problem) {
    const auto given = [&](const char* key) {
        return options.contains(key) ? text(options.at(key)) : QString();
    };
    auto* dialog = new FormDialog(parent, QObject::tr("Gate schedule"));
    auto* schedule = new QPlainTextEdit(given("schedule"));
    schedule->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    schedule->setPlaceholderText(
        QObject::tr("Paste the tc commands with taprio or cbs, or what tc qdisc show prints. Leave "
                    "it empty to have a schedule proposed."));
    schedule->setTabChangesFocus(true);
    schedule->setMinimumWidth(560);
    QComboBox* clock = clockBox(given("clock"));
    dialog->addRow(QObject::tr("&Schedule"), schedule);
    dialog->addRow(QObject::tr("&Clock"), clock);
    std::map<std::string, QLineEdit*> lines;
    for (const auto& [key, label, hint] : scheduleFields) {
        auto* line = lines[key] = new QLineEdit(given(key));
        line->setPlaceholderText(QObject::tr(hint));
        dialog->addRow(QObject::tr(label), line);
    }
    dialog->showProblem(problem);
    dialog->ask(QObject::tr("Check"), [=] {
        KeyValues typed{{"schedule", schedule->toPlainText().trimmed().toStdString()},
                        {"clock", clock->currentData().toString().toStdString()}};
        for (const auto& [key, line] : lines) {
            typed[key] = line->text().trimmed().toStdString();
        }
        std::erase_if(typed, [](const auto& each) { return each.second.empty(); });
        gateOptionsOf(typed);
        checkAndKeep(parent, run, typed, checked);
    });
}

} // namespace takt::gui

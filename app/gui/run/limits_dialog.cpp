#include "app/gui/run/limits_dialog.h"

#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"
#include "core/model/text.h"
#include "core/workbench/check.h"

#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpression>

namespace takt::gui {
namespace {

QString limitsText(const Run& run, bool fromPlan) {
    QStringList texts;
    for (const Limit& limit : run.limits) {
        if (limit.fromPlan == fromPlan) {
            texts << text(limit.text);
        }
    }
    return texts.join("; ");
}

void judge(WindowContext& context, const Picked& picked, const std::vector<std::string>& texts,
           const std::string& baseline, bool onlyPicked) {
    context.edit([&context, workbench = context.workbench(), picked, texts, onlyPicked,
                  baseline](const Progress&) {
        const std::vector<Limit> limits =
            limitsFor(picked.run, texts,
                      onlyPicked ? std::optional(std::to_string(picked.index)) : std::nullopt,
                      baseline.empty() ? std::nullopt : std::optional(workbench.find(baseline)));
        return [&context, runs = workbench.relabel({&picked.run.id.value(), 1},
                                                   {.limits = limits})] { context.takeRuns(runs); };
    });
}

} // namespace

void askForLimits(QWidget* parent, const Picked& picked) {
    auto* dialog = new FormDialog(parent, QObject::tr("Limits"));
    if (const QString planned = limitsText(picked.run, true); !planned.isEmpty()) {
        dialog->addRow(quietLabel(QObject::tr("Its plan's limits stay: %1").arg(planned)));
    }
    auto* limits = new QLineEdit(limitsText(picked.run, false));
    limits->setPlaceholderText(QObject::tr("Such as max<=500us; lost<=0; p99<=baseline+10%"));
    limits->setMinimumWidth(380);
    auto* baseline = new QLineEdit;
    baseline->setPlaceholderText(QObject::tr("A run's name or id, if a limit refers to one"));
    dialog->addRow(QObject::tr("&Limits"), limits);
    auto* subject = new QComboBox;
    squeeze(*subject, {}, 30);
    subject->addItems({QObject::tr("The whole run"),
                       QObject::tr("Only %1").arg(text(singleLine(picked.measurement().name)))});
    if (picked.run.measurements.size() > 1) {
        dialog->addRow(QObject::tr("&Judge"), subject);
    } else {
        subject->setParent(dialog);
        subject->hide();
    }
    dialog->addRow(QObject::tr("&Baseline"), baseline);
    dialog->addRow(quietLabel(
        QObject::tr("Such as max, min, abs_max, range, stddev, p99, lost and missed_deadlines."),
        0.9));
    dialog->ask(QObject::tr("Check"), [=] {
        // A comma within a number is left for the error to name.
        const std::string typed =
            limits->text().replace(QRegularExpression(R"(,(?=\s*[A-Za-z]))"), ";").toStdString();
        const std::string other = baseline->text().trimmed().toStdString();
        std::vector<std::string> texts;
        for (const std::string_view each : partsOf(typed, ';')) {
            if (!each.empty() && parseLimit(texts.emplace_back(each)).relative && other.empty()) {
                throw InputError("Say which run is the baseline.");
            }
        }
        judge(WindowContext::of(*parent), picked, texts, other, subject->currentIndex() > 0);
    });
}

} // namespace takt::gui

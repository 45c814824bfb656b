#include "app/gui/run/adjust_dialog.h"

#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"
#include "core/model/units.h"

#include <QLineEdit>

#include <cmath>

namespace takt::gui {
namespace {

/// So that it reads back the same.
template <typename Value>
QString typedForm(const std::optional<Value>& ns) {
    return ns ? text(formatExactDuration(static_cast<double>(*ns))).remove(',') : QString();
}

std::optional<Nanos> durationIn(const QLineEdit& line) {
    if (line.text().trimmed().isEmpty()) {
        return std::nullopt;
    }
    return std::llround(parseDuration(line.text().toStdString()));
}

} // namespace

void adjust(QWidget* parent, const Picked& picked, const Adjustment& adjustment) {
    WindowContext& context = WindowContext::of(*parent);
    context.perform(QObject::tr("Measuring again"), [&context, workbench = context.workbench(),
                                                     picked, adjustment](const Progress& progress) {
        return [&context, run = workbench.adjust(picked, adjustment, progress)] {
            context.takeRuns({run});
        };
    });
}

void askToAdjust(QWidget* parent, const Picked& picked) {
    const Measurement& measurement = picked.measurement();
    const Adjustment old = measurement.adjustment();
    auto* dialog = new FormDialog(parent, QObject::tr("Adjust"));
    dialog->addRow(
        quietLabel(QObject::tr("The samples stay as they are. Empty a field to take it back.")));
    const auto field = [&](const char* label, const QString& value, bool applies,
                           const char* hint) {
        auto* line = new QLineEdit(value);
        line->setPlaceholderText(QObject::tr(hint));
        line->setEnabled(applies);
        dialog->addRow(QObject::tr(label), line);
        return line;
    };
    const bool periodic = measurement.hasCycles();
    const bool timed = measurement.backing() == Backing::times;
    const bool latency = isLatency(measurement.metric);
    const QLineEdit* period = field("&Period", typedForm(old.periodNs), periodic,
                                    periodic ? "As given or inferred; or such as 1ms or 4800Hz"
                                             : "Only for a period deviation");
    const QLineEdit* deadline = field("&Deadline", typedForm(old.deadline), latency,
                                      latency ? "As the run had it; or such as 500us"
                                              : "Only for a latency, such as a round trip");
    const QLineEdit* warmUp =
        field("&Warm-up", typedForm(old.warmUp), timed,
              timed ? "None left out; or such as 2s" : "Only for samples with times");
    const bool cuttable = timed && !measurement.recipe->stream;
    const QLineEdit* until =
        field("&Until", typedForm(old.until), cuttable,
              cuttable ? "To the end; or such as 3.4s" : "Only for a capture or a log with times");
    const QLineEdit* bins =
        field("&Bin width", typedForm(old.binWidth), true, "To suit the samples; or such as 10ns");
    dialog->ask(QObject::tr("Apply"), [=] {
        Adjustment chosen{old.periodNs, durationIn(*deadline), durationIn(*warmUp),
                          durationIn(*until), durationIn(*bins)};
        // Untouched, a period keeps the digits that its field does not show.
        if (const QString typed = period->text().trimmed(); typed != typedForm(old.periodNs)) {
            chosen.periodNs =
                typed.isEmpty() ? std::nullopt : std::optional(parsePeriod(typed.toStdString()));
        }
        adjust(parent, picked, chosen);
    });
}

void askToMeasure(QWidget* parent, RunId id, const OtherStream& stream,
                  const std::function<void(const Run&)>& then) {
    auto* dialog = new FormDialog(parent, QObject::tr("Measure this stream"));
    auto* period = new QLineEdit;
    period->setPlaceholderText(QObject::tr("Such as 1ms or 4800Hz"));
    dialog->addRow(plainLabel(
        QObject::tr("%1 is not periodic.\nIt can be measured against a period that you give.")
            .arg(text(stream.name))));
    dialog->addRow(QObject::tr("&Period"), period);
    dialog->ask(QObject::tr("Measure"), [=] {
        WindowContext& context = WindowContext::of(*parent);
        context.perform(QObject::tr("Measuring"),
                        [workbench = context.workbench(), id, stream, then,
                         ns = parsePeriod(period->text().toStdString())](const Progress& progress) {
                            return [then, run = workbench.measureStream(id, stream, ns, progress)] {
                                then(run);
                            };
                        });
    });
}

} // namespace takt::gui

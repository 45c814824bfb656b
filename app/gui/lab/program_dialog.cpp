#include "app/gui/lab/program_dialog.h"

#include "app/gui/lab/plan/field_edits.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/latest_job.h"
#include "core/lab/plan/section.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/workbench/workbench.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace takt::gui {
namespace {

class ProgramDialog final : public FormDialog {
public:
    explicit ProgramDialog(QWidget* parent)
        : FormDialog(parent, tr("Watch my program")), host_(new QLineEdit),
          look_(new QPushButton(tr("&Look"))), interfaces_(new QComboBox), streams_(new QComboBox),
          status_(quietLabel()),
          trace_(new QCheckBox(tr("Trace the &kernel, to tell whose fault a late cycle was"))) {
        setMinimumWidth(620);
        host_->setAccessibleName(tr("Host"));
        host_->setPlaceholderText(tr("This machine; or as ssh takes it, such as root@robot"));
        look_->setAutoDefault(false);
        auto* where = new QWidget;
        auto* line = new QHBoxLayout(where);
        line->setContentsMargins({});
        line->addWidget(host_, 1);
        line->addWidget(look_);
        where->setFocusProxy(host_);
        addRow(tr("&Device"), where);
        addRow(tr("&Interface"), interfaces_);
        addRow(tr("&Stream"), streams_);
        addRow({}, status_);
        period_ = addLine(tr("P&eriod"), tr("Found from the frames; or such as 1ms"));
        trigger_ = addLine(tr("&Trigger: late by"), tr("Half a period; or such as 300us"));
        duration_ = addLine(tr("&For"), tr("Until you stop it; or such as 8h"));
        program_ = addLine(tr("&Program to start"), tr("None: it is running already"));
        trace_->setAccessibleName(tr("Trace the kernel"));
        trace_->setToolTip(tr("It needs tracefs on the device, and adds some latency."));
        trace_->setChecked(true);
        addRow(trace_);
        addRow(emulated_);
        status_->setAccessibleName(tr("What was found"));
        status_->setText(tr("Look lists the device's interfaces and streams. It changes nothing."));
        connect(look_, &QPushButton::clicked, this, [this] { findInterfaces(); });
        connect(host_, &QLineEdit::textEdited, this, [this] { forget(); });
        connect(interfaces_, &QComboBox::activated, this, [this] { findStreams(false); });
        connect(&job_, &LatestJob::failed, this, [this](const QString& problem) {
            status_->clear();
            showProblem(problem);
            adjustSize();
        });
        forget();
        for (const auto& [key, box] : remembered()) {
            box->setText(QSettings().value(key).toString());
        }
    }

    void remember() const {
        for (const auto& [key, line] : remembered()) {
            QSettings().setValue(key, line->text());
        }
    }

    lab::PlanText plan() const {
        if (interfaces_->count() == 0 || job_.busy()) {
            throw InputError(job_.busy() ? "Wait until the device has been looked at."
                                         : "Press Look, and choose an interface.");
        }
        lab::PlanText toml("name = \"My program\"\n");
        const auto set = [&](const lab::KeyPath& path, const QString& value) {
            if (!value.trimmed().isEmpty()) {
                toml = toml.with(path, lab::tomlString(value.trimmed().toStdString()));
            }
        };
        if (!device().ssh) {
            toml = toml.with({"devices", "controller", "local"}, "true");
        }
        set({"devices", "controller", "ssh"}, host_->text());
        set({"devices", "controller", "interface"}, interfaces_->currentText());
        set({"origin"}, emulated_->isChecked() ? "emulated" : "");
        set({"test", "kind"}, "observe");
        set({"test", "device"}, "controller");
        set({"test", "filter"}, streams_->currentData().toString());
        set({"test", "period"}, period_->text());
        set({"test", "trigger"}, trigger_->text());
        set({"test", "duration"}, duration_->text());
        toml =
            edited(toml, {}, fieldAt(toml, {}, "test.program").value(), program_->text().trimmed());
        toml = trace_->isChecked() ? lab::PlanText(toml.text() + "\n[trace]\n") : toml;
        try {
            lab::parsePlan(toml.text(), {});
        } catch (const lab::KeyError& error) {
            throw InputError(capitalised(error.place().key) + " " + error.fault());
        }
        return toml;
    }

private:
    /// Not the period, which would be wrong for another stream. Nor the program: its arguments may
    /// be secret, and it must not start unasked.
    std::vector<std::pair<const char*, QLineEdit*>> remembered() const {
        return {{"watch/host", host_}, {"watch/trigger", trigger_}, {"watch/duration", duration_}};
    }

    QLineEdit* addLine(const QString& label, const QString& usual) {
        auto* line = new QLineEdit;
        line->setPlaceholderText(usual);
        addRow(label, line);
        return line;
    }

    lab::DevicePlan device() const {
        const std::string host = host_->text().trimmed().toStdString();
        return lab::deviceForHost(host.empty() ? "local" : host);
    }

    void forget() {
        job_.abandon();
        interfaces_->clear();
        streams_->clear();
        interfaces_->setEnabled(false);
        streams_->setEnabled(false);
    }

    void findInterfaces() {
        const QString earlier = interfaces_->currentText();
        forget();
        showProblem({});
        try {
            job_.start([where = device()](
                           const Progress& progress) { return Workbench::survey(where, progress); },
                       [this, earlier](const lab::DeviceFacts& facts) {
                           interfaces_->addItems(texts(facts.interfaces));
                           interfaces_->setCurrentText(earlier);
                           interfaces_->setEnabled(true);
                           QMetaObject::invokeMethod(
                               this, [this, earlier] { findStreams(earlier.isEmpty()); },
                               Qt::QueuedConnection);
                       });
            status_->setText(tr("Connecting…"));
        } catch (const InputError& error) {
            showProblem(QString::fromUtf8(error.what()));
        }
    }

    /// With `goesOn`, the next few interfaces are tried until one has a cycle.
    void findStreams(bool goesOn) {
        lab::DevicePlan where = device();
        where.interface = interfaces_->currentText().toStdString();
        streams_->clear();
        showProblem({});
        status_->setText(tr("Listening on %1 for two seconds…").arg(interfaces_->currentText()));
        job_.start(
            [where](const Progress& progress) { return Workbench::streamsOn(where, progress); },
            [this, goesOn](const std::vector<lab::SeenStream>& streams) {
                constexpr int mostTried = 4;
                const int next = interfaces_->currentIndex() + 1;
                if (goesOn && streams.empty() && next < std::min(interfaces_->count(), mostTried)) {
                    interfaces_->setCurrentIndex(next);
                    QMetaObject::invokeMethod(
                        this, [this] { findStreams(true); }, Qt::QueuedConnection);
                    return;
                }
                if (goesOn && streams.empty()) {
                    interfaces_->setCurrentIndex(0);
                }
                for (const lab::SeenStream& each : streams) {
                    streams_->addItem(
                        text(each.name + (each.periodNs
                                              ? ", every " + formatDuration(*each.periodNs)
                                              : ", no steady cycle: give its period")),
                        text(each.filter));
                }
                streams_->addItem(tr("Every stream on the interface"));
                streams_->setEnabled(true);
                status_->setText(streams.empty() ? tr("No periodic stream there. Choose another "
                                                      "interface, or name your program below.")
                                                 : tr("The stream's replies are watched with it."));
            });
    }

    QLineEdit* host_;
    QPushButton* look_;
    QComboBox* interfaces_;
    QComboBox* streams_;
    QLabel* status_;
    QCheckBox* trace_;
    QCheckBox* emulated_ = new QCheckBox(tr("It is a &virtual machine: label the run as emulated"));
    QLineEdit* period_ = nullptr;
    QLineEdit* trigger_ = nullptr;
    QLineEdit* duration_ = nullptr;
    QLineEdit* program_ = nullptr;
    LatestJob job_;
};

} // namespace

void askWhichProgram(QWidget* parent, std::function<void(const lab::PlanText&)> chosen) {
    auto* dialog = new ProgramDialog(parent);
    dialog->ask(QObject::tr("Watch"), [dialog, chosen = std::move(chosen)] {
        const lab::PlanText plan = dialog->plan();
        dialog->remember();
        chosen(plan);
    });
}

} // namespace takt::gui

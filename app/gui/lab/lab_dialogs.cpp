#include "app/gui/lab/lab_dialogs.h"

#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

namespace takt::gui {
namespace {

QCheckBox* addTick(FormDialog& dialog, const QString& words) {
    auto* box = new QCheckBox(words);
    box->setAccessibleName(QString(words).remove('&'));
    dialog.addRow(box);
    return box;
}

void askHowToAttach(QWidget* parent, const QStringList& files, const RecordingChosen& chosen) {
    auto* dialog = new FormDialog(parent, QObject::tr("Attach a tap's recording"));
    dialog->addRow(
        quietLabel(QObject::tr("Its frames go to the runs that sent them. Tick only what "
                               "you can vouch for.")));
    const QCheckBox* tap = addTick(
        *dialog, QObject::tr("A &tap made the timestamps, although the file does not say so"));
    const QCheckBox* synchronised = addTick(
        *dialog,
        QObject::tr("The tap's &clock was synchronised with the sender's (for launch error)"));
    dialog->ask(QObject::tr("Attach"), [=] {
        std::vector<std::string> paths;
        std::ranges::transform(files, std::back_inserter(paths), &QString::toStdString);
        chosen(paths,
               {.tapTimestamps = tap->isChecked(), .synchronised = synchronised->isChecked()});
    });
}

} // namespace

void askWhatToWatch(QWidget* parent, const std::function<void(const lab::WatchOptions&)>& chosen) {
    auto* dialog = new FormDialog(parent, QObject::tr("Watch an interface"));
    auto* interface = new QComboBox;
    interface->setEditable(true);
    auto* filter = new QLineEdit;
    filter->setPlaceholderText(QObject::tr("Every frame; or as for tcpdump: udp dst port 7788"));
    dialog->addRow(QObject::tr("&Interface to watch"), interface);
    dialog->addRow(QObject::tr("&Filter"), filter);
    const QCheckBox* hardware = addTick(*dialog, QObject::tr("&Hardware timestamps"));

    auto* listing = new LatestJob;
    listing->setParent(dialog);
    listing->start([](const Progress&) { return Workbench::interfaces(); },
                   [interface](const std::vector<std::string>& names) {
                       const QString typed = interface->currentText();
                       interface->addItems(texts(names));
                       if (!typed.isEmpty()) {
                           interface->setCurrentText(typed);
                       }
                   });

    dialog->ask(QObject::tr("Watch"), [=] {
        lab::WatchOptions options{.interface = interface->currentText().trimmed().toStdString(),
                                  .hardwareTimestamps = hardware->isChecked()};
        if (options.interface.empty()) {
            throw InputError(QObject::tr("Choose an interface.").toStdString());
        }
        if (const std::string words = filter->text().trimmed().toStdString(); !words.empty()) {
            checkFilter(words);
            options.measuring.filter = words;
        }
        chosen(options);
    });
}

void askForRecording(QWidget* parent, const RecordingChosen& chosen) {
    auto* dialog = new QFileDialog(parent, QObject::tr("Choose the tap's recording"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(
        dialog, &QFileDialog::filesSelected, parent,
        [=](const QStringList& files) { askHowToAttach(parent, files, chosen); },
        Qt::QueuedConnection);
    dialog->open();
}

} // namespace takt::gui

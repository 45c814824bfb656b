#include "app/gui/import_dialog.h"
#include "app/gui/lab/lab_page.h"
#include "app/gui/main_window.h"
#include "app/gui/network/network_page.h"
#include "app/gui/preferences.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/run_list.h"
#include "app/gui/runs/run_tree_view.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/save_dialog.h"
#include "core/workbench/output/extract.h"

#include <QApplication>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMimeData>

namespace takt::gui {
namespace {

QStringList localFiles(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files << url.toLocalFile();
        }
    }
    return files;
}

QFileDialog* makeDialog(QWidget* parent, const QString& title) {
    auto* dialog = new QFileDialog(parent, title, recentFiles().value(0).section('/', 0, -2));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

} // namespace

bool namesWorkspace(const QString& path) {
    return path.endsWith(".taktlab", Qt::CaseInsensitive);
}

void MainWindow::openFiles(const QStringList& files) {
    problems_->setMessages(QStringList());
    QStringList captures;
    QStringList plans;
    for (const QString& file : files) {
        (file.endsWith(".toml", Qt::CaseInsensitive) ? plans : captures) << file;
    }
    import(captures, {}, {});
    if (!plans.isEmpty()) {
        showPage(labPage_);
        noteRecentFile(plans.front());
        labPage_->openPlan(plans.takeFirst());
    }
    for (const QString& other : plans) {
        report(tr("%1 was not opened: the Lab page holds one plan at a time.").arg(other));
    }
}

void MainWindow::openRecent(const QString& path) {
    if (!namesWorkspace(path)) {
        openFiles({path});
    } else if (QFileInfo::exists(path)) {
        openWorkspace(path);
    } else {
        report(tr("There is no workspace at %1.").arg(path));
    }
}

void MainWindow::import(const QStringList& files, const ImportOptions& options,
                        const Labels& labels) {
    std::vector<std::string> paths;
    std::ranges::transform(files, std::back_inserter(paths),
                           [](const QString& file) { return file.toStdString(); });
    for (const std::vector<std::string>& group : filesByRun(paths, options.joining)) {
        const QString file = text(group.front());
        perform(tr("Reading %1").arg(QFileInfo(file).fileName()),
                [this, workbench = workbench_, file, group, options,
                 labels](const Progress& progress) -> std::function<void()> {
                    try {
                        return [this, file,
                                runs = workbench.import(group, options, labels, progress)] {
                            noteRecentFile(file);
                            takeRuns(runs);
                            showImported(runs.front());
                        };
                    } catch (const Ambiguous&) {
                        return [this, file] { askHowToRead({file}); };
                    }
                });
    }
}

void MainWindow::showImported(const Run& run) {
    takeRuns({run});
    runList_->reveal(*run.id);
    // Of one stream alone, its statistics are the overview.
    const bool whole = isOfCapture(run) && run.measurements.size() > 1;
    showPage(whole ? static_cast<QWidget*>(networkPage_) : runPage_);
}

void MainWindow::askHowToRead(const QStringList& files) {
    auto* dialog = new ImportDialog(this, files, ImportDialog::Purpose::open);
    connect(dialog, &ImportDialog::chosen, this,
            [this](const QStringList& chosen, const ImportOptions& options, const Labels& labels) {
                problems_->setMessages(QStringList());
                import(chosen, options, labels);
            });
    dialog->open();
}

void MainWindow::askForDelay(const QStringList& files) {
    if (files.size() > 2) {
        report(tr("A delay is measured in one capture or between two, and %1 were chosen.")
                   .arg(files.size()));
        return;
    }
    auto* dialog = new ImportDialog(this, files, ImportDialog::Purpose::delay);
    connect(dialog, &ImportDialog::chosen, this,
            [this](const QStringList& chosen, const ImportOptions& options, const Labels& labels) {
                const std::optional<std::string> later =
                    chosen.size() > 1 ? std::optional(chosen[1].toStdString()) : std::nullopt;
                perform(tr("Pairing frames"), [this, workbench = workbench_,
                                               earlier = chosen[0].toStdString(), later, options,
                                               labels](const Progress& progress) {
                    return [this, run = workbench.importDelay(earlier, later, options, labels,
                                                              progress)] { showImported(run); };
                });
            });
    dialog->open();
}

void MainWindow::loadExample() {
    perform(tr("Reading the example"), [this, workbench = workbench_](const Progress& progress) {
        return [this, runs = workbench.example(progress)] {
            takeRuns(runs);
            runList_->reveal(*runs.front().id);
            compare(runs, std::nullopt);
        };
    });
}

void MainWindow::openWorkspace(const QString& path) {
    for (QWidget* each : QApplication::topLevelWidgets()) {
        auto* window = qobject_cast<MainWindow*>(each);
        if (window != nullptr && window->isVisible() &&
            QFileInfo(text(window->workbench_.path())).absoluteFilePath() ==
                QFileInfo(path).absoluteFilePath()) {
            window->raise();
            window->activateWindow();
            return;
        }
    }
    edit([path, workbench = Workbench(path.toStdString())](const Progress&) {
        workbench.establish();
        return [path, workbench] {
            noteRecentFile(path);
            auto* window = new MainWindow(workbench);
            window->setAttribute(Qt::WA_DeleteOnClose);
            window->show();
        };
    });
}

void MainWindow::askForWorkspace(bool fresh) {
    QFileDialog* dialog = makeDialog(this, fresh ? tr("New workspace") : tr("Open a workspace"));
    dialog->setNameFilters({tr("Workspaces (*.taktlab)"), tr("All files (*)")});
    dialog->setAcceptMode(fresh ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    dialog->setFileMode(fresh ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
    dialog->setDefaultSuffix(fresh ? "taktlab" : "");
    // One that is there is opened, and never replaced.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    connect(dialog, &QFileDialog::fileSelected, this, &MainWindow::openWorkspace);
    dialog->open();
}

void MainWindow::askToExportRuns(bool all) {
    const std::vector<RunId> selected = runList_->view().selectedRuns();
    if (all ? catalog_.all().empty() : selected.empty()) {
        say(all ? tr("The workspace has no runs yet.") : tr("Select the runs in the list first."));
        return;
    }
    const QString name = all || selected.size() > 1
                             ? QFileInfo(text(workbench_.path())).completeBaseName() +
                                   (all ? tr(" copy") : tr(" runs"))
                             : text(catalog_.all().at(selected[0]).run.name);
    const auto write = [this, all, selected](bool payloads, const QString& path) {
        perform(tr("Writing %1").arg(QFileInfo(path).fileName()),
                [this, all, payloads, ids = selected, path,
                 workbench = workbench_](const Progress& progress) mutable {
                    if (all) {
                        ids.clear();
                        std::ranges::transform(workbench.runs(), std::back_inserter(ids),
                                               [](const Run& run) { return run.id.value(); });
                    }
                    workbench.exportRuns(ids, path.toStdString(), progress, payloads);
                    return [this, path, count = std::ssize(ids)] {
                        say(tr("Wrote %1 to %2").arg(text(formatCount(count, "run")), path));
                    };
                });
    };
    const auto ask = [=, this](bool payloads) {
        askWhereToSave(this,
                       all ? tr("Save a copy of the workspace")
                           : tr("Export %1").arg(text(formatCount(std::ssize(selected), "run"))),
                       name, {tr("Workspace (*.taktlab)")}, std::bind_front(write, payloads));
    };
    if (std::ranges::none_of(catalog_.all(), [&](const auto& each) {
            return hasPayloads(each.second.run) &&
                   (all || std::ranges::count(selected, each.first) > 0);
        })) {
        ask(false);
        return;
    }
    askQuestion(this,
                tr("The frames around the late cycles hold your program's data. Take those "
                   "payloads along?"),
                {{tr("&Leave them out"), [ask] { ask(false); }},
                 {tr("&Take them along"), [ask] { ask(true); }}});
}

void MainWindow::askForFiles(const QString& title, void (MainWindow::*take)(const QStringList&)) {
    QFileDialog* dialog = makeDialog(this, title);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, take);
    dialog->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty()) {
        // Never a move, after which a file manager would delete the capture.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openFiles(localFiles(*event->mimeData()));
}

} // namespace takt::gui

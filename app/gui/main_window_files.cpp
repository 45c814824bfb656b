#include "app/gui/import_dialog.h"
#include "app/gui/lab/lab_page.h"
#include "app/gui/main_window.h"
#include "app/gui/preferences.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/run_list.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"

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
        if (!namesWorkspace(file)) {
            (file.endsWith(".toml", Qt::CaseInsensitive) ? plans : captures) << file;
        } else if (QFileInfo::exists(file)) {
            openWorkspace(file);
        } else {
            report(tr("There is no workspace at %1.").arg(file));
        }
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

void MainWindow::import(const QStringList& files, const ImportOptions& options,
                        const Labels& labels) {
    for (const QString& file : files) {
        perform(tr("Reading %1").arg(QFileInfo(file).fileName()),
                [this, workbench = workbench_, file, options, labels](const Progress& progress) {
                    const std::string path = file.toStdString();
                    return [this, file,
                            run = workbench.import({&path, 1}, options, labels, progress).front()] {
                        noteRecentFile(file);
                        takeRuns({run});
                        catalog_.setTicked({*run.id}, true);
                        runList_->reveal(*run.id);
                        showPage(runPage_);
                    };
                });
    }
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

void MainWindow::askForFiles(bool withOptions) {
    QFileDialog* dialog = makeDialog(this, tr("Open captures, recordings or a plan"));
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this,
            [this, withOptions](const QStringList& files) {
                if (!withOptions) {
                    openFiles(files);
                    return;
                }
                auto* options = new ImportDialog(this);
                options->setAttribute(Qt::WA_DeleteOnClose);
                connect(options, &ImportDialog::chosen, this,
                        [this, files](const ImportOptions& chosen, const Labels& labels) {
                            problems_->setMessages(QStringList());
                            import(files, chosen, labels);
                        });
                options->open();
            });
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

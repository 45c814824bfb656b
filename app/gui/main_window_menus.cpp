#include "app/gui/main_window.h"

#include "app/gui/compare/compare_page.h"
#include "app/gui/import_dialog.h"
#include "app/gui/importer.h"
#include "app/gui/lab/lab_page.h"
#include "app/gui/run/run_page.h"
#include "app/gui/runs/run_list_model.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>

namespace takt::gui {

void MainWindow::makeMenus() {
    const auto add = [this](QMenu* menu, const QString& name, const QKeySequence& keys, auto slot) {
        menu->addAction(name, this, slot)->setShortcut(keys);
    };
    QMenu* file = menuBar()->addMenu(tr("&File"));
    add(file, tr("&Open…"), QKeySequence::Open, [this] { askForFiles(false); });
    add(file, tr("Open &with options…"), {"Ctrl+Shift+O"}, [this] { askForFiles(true); });
    file->addSeparator();
    add(file, tr("&Export figure…"), {"Ctrl+E"}, [this] {
        if (runPage_->isVisible()) {
            runPage_->offerExport();
        } else if (comparePage_->isVisible()) {
            comparePage_->offerExport();
        }
    });
    file->addSeparator();
    add(file, tr("&Quit"), {"Ctrl+Q"}, [this] { close(); });

    QMenu* lab = menuBar()->addMenu(tr("&Lab"));
    labPage_->fillMenu(*lab);
    connect(lab, &QMenu::triggered, this, [this] { showPage(labPage_); });

    QMenu* view = menuBar()->addMenu(tr("&View"));
    add(view, tr("&Run"), {"Ctrl+1"}, [this] { showPage(runPage_); });
    add(view, tr("&Compare"), {"Ctrl+2"}, [this] { showPage(comparePage_); });
    add(view, tr("&Lab"), {"Ctrl+3"}, [this] { showPage(labPage_); });
    view->addSeparator();
    add(view, tr("&Untick every run"), {}, [this] { runs_->setTicked({}, true); });
    add(view, tr("Look for &new runs"), QKeySequence::Refresh, [this] { readRunList(); });

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    add(help, tr("ETF against normal &example"), {}, [this] { importer_->loadExample(); });
    add(help, tr("&About Taktlab"), {}, [this] {
        QMessageBox::about(this, tr("About Taktlab"),
                           tr("<b>Taktlab %1</b><p>Free software under the GNU General Public "
                              "License, version 3 or later.<p>Workspace: %2")
                               .arg(TAKTLAB_VERSION, text(workbench_.path()).toHtmlEscaped()));
    });
}

void MainWindow::askForFiles(bool withOptions) {
    auto* dialog = new QFileDialog(this, tr("Open captures, recordings or a plan"), lastFolder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this,
            [this, withOptions](const QStringList& files) {
                lastFolder_ = QFileInfo(files.value(0)).path();
                if (!withOptions) {
                    openFiles(files);
                    return;
                }
                auto* options = new ImportDialog(this);
                options->setAttribute(Qt::WA_DeleteOnClose);
                connect(options, &ImportDialog::chosen, this,
                        [this, files](const ImportOptions& chosen, const Labels& labels) {
                            problems_->setMessages(QStringList());
                            importer_->import(files, chosen, labels);
                        });
                options->open();
            });
    dialog->open();
}

} // namespace takt::gui

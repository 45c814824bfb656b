#include "app/gui/lab/lab_status.h"

#include "app/gui/lab/lab_job.h"
#include "app/gui/shared/labels.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace takt::gui {

LabStatus::LabStatus(LabJob& job) {
    QLabel* step = plainLabel();
    step->setAccessibleName(tr("Lab step"));
    auto* bar = new QProgressBar;
    bar->setAccessibleName(tr("Lab progress"));
    bar->setFixedWidth(180);
    bar->setTextVisible(false);
    QLabel* left = quietLabel();
    auto* stop = new QPushButton(tr("Stop"));
    stop->setAccessibleName(tr("Stop the lab"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addStretch();
    for (QWidget* part : std::initializer_list<QWidget*>{step, bar, left, stop}) {
        layout->addWidget(part);
    }
    hide();

    const auto showStep = [step](const QString& words) {
        step->setText(step->fontMetrics().elidedText(words.simplified(), Qt::ElideRight, 480));
    };
    connect(stop, &QPushButton::clicked, &job, &LabJob::stop);
    connect(&job, &LabJob::stepped, this, showStep);
    connect(&job, &LabJob::requested, this,
            [showStep] { showStep(tr("Waiting for you: continue on the Lab page")); });
    for (const auto idle : {&LabJob::started, &LabJob::monitored}) {
        connect(&job, idle, this, [bar, left] {
            bar->hide();
            left->clear();
        });
    }
    connect(&job, &LabJob::progressed, this, [bar, left](int percent, const QString& words) {
        bar->setValue(percent);
        bar->show();
        left->setText(words);
    });
    connect(&job, &LabJob::changed, this, [this, &job, stop] {
        setVisible(job.busy());
        stop->setEnabled(!job.stopping());
    });
}

} // namespace takt::gui

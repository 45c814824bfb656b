#include "app/gui/report/saved_figures.h"

#include "app/gui/figure/figure_dialog.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"
#include "core/model/text.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>

namespace takt::gui {

SavedFigures::SavedFigures() : list_(new QListWidget) {
    list_->setAccessibleName(tr("Saved figures"));
    QLabel* hint = quietLabel(tr("Save a figure in the Export figure dialog. The report has it if "
                                 "all its runs are ticked."),
                              0.9);
    hint->setWordWrap(true);
    auto* buttons = new QHBoxLayout;
    for (const auto& [label, slot] :
         {std::pair(tr("&Open…"), &SavedFigures::open), {tr("For&get"), &SavedFigures::forget}}) {
        auto* button = new QPushButton(label);
        button->setEnabled(false);
        connect(button, &QPushButton::clicked, this, slot);
        connect(list_, &QListWidget::currentRowChanged, button,
                [button](int row) { button->setEnabled(row >= 0); });
        buttons->addWidget(button);
    }
    connect(list_, &QListWidget::activated, this, &SavedFigures::open);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(buddyLabel(tr("&Saved figures"), list_));
    layout->addWidget(list_, 1);
    layout->addLayout(buttons);
    layout->addWidget(hint);
}

void SavedFigures::refresh() {
    listing_.start([workbench = WindowContext::of(*this).workbench()](
                       const Progress&) { return workbench.figures(); },
                   [this](std::vector<SavedFigure> figures) {
                       figures_ = std::move(figures);
                       list_->clear();
                       for (const SavedFigure& figure : figures_) {
                           list_->addItem(text(figure.name));
                       }
                       list_->setCurrentRow(0);
                   });
}

void SavedFigures::open() {
    WindowContext& context = WindowContext::of(*this);
    context.edit(
        [this, workbench = context.workbench(),
         figure = figures_.at(static_cast<std::size_t>(list_->currentRow()))](const Progress&) {
            KeyValues options = figure.options;
            options.emplace("size", formatNumber(requestOf(options).style.widthMm));
            return [this, options, name = text(figure.name), runs = workbench.runsOf(figure)] {
                new FigureDialog(this, runs, options, name);
            };
        });
}

void SavedFigures::forget() {
    WindowContext& context = WindowContext::of(*this);
    const std::string name = figures_.at(static_cast<std::size_t>(list_->currentRow())).name;
    const Task task = [&context, workbench = context.workbench(), name](const Progress&) {
        workbench.deleteFigure(name);
        return [&context] { context.figuresChanged(); };
    };
    askQuestion(this, tr("Forget the figure '%1'? Its runs stay.").arg(text(name)),
                {{tr("&Forget it"), [&context, task] { context.edit(task); }}});
}

} // namespace takt::gui

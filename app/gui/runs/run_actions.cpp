#include "app/gui/runs/run_actions.h"

#include "app/gui/runs/run_tree_view.h"
#include "app/gui/runs/tag_text.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"
#include "core/measure/campaigns.h"
#include "core/model/text.h"

#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>

namespace takt::gui {

RunActions::RunActions(RunCatalog& catalog, RunTreeView& view)
    : QObject(&view), catalog_(catalog), view_(view) {
    const auto make = [this](const QString& name, const QKeySequence& keys, auto slot) {
        auto* action = new QAction(name, this);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, slot);
        return action;
    };
    undo_ = make(tr("&Undo delete"), QKeySequence::Undo, &RunActions::undo);
    rename_ = make(tr("&Rename…"), Qt::Key_F2, &RunActions::rename);
    tag_ = make(tr("&Tags…"), {"Ctrl+T"}, &RunActions::tag);
    delete_ = make(tr("&Delete"), Qt::Key_Delete, &RunActions::remove);
    // Not from a field or a list of the Lab page, where the key means something else.
    delete_->setShortcutContext(Qt::WidgetShortcut);
    empty_ = make(tr("Empty the &trash…"), {}, &RunActions::emptyTrash);
    selected_ = make(tr("Compare the &selected runs"), {"Ctrl+K"}, &RunActions::compareSelected);
    previous_ = make(tr("Compare with the &previous of its name"), {"Ctrl+D"}, [this] {
        const RunId id = view_.current().value();
        const RunId before = catalog_.predecessorOf(id).value();
        emit comparisonWanted({catalog_.all().at(id).run, catalog_.all().at(before).run}, before);
    });
    campaign_ = make(tr("Compare its &campaign"), {}, &RunActions::compareCampaign);
    auto* separator = new QAction(this);
    separator->setSeparator(true);
    view.addActions({selected_, previous_, campaign_, separator, rename_, tag_, delete_});
    view.setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(&view, &RunTreeView::selectedRunsChanged, this, &RunActions::enable);
    connect(&view, &RunTreeView::currentRunChanged, this, &RunActions::enable);
    connect(&catalog, &RunCatalog::changed, this, &RunActions::enable);
    enable();
}

void RunActions::fillMenu(QMenu& menu) const {
    menu.addAction(undo_);
    menu.addSeparator();
    menu.addActions({rename_, tag_, delete_, empty_});
    menu.addSeparator();
    menu.addActions({selected_, previous_, campaign_});
}

void RunActions::enable() {
    const std::size_t count = view_.selectedRuns().size();
    const std::optional<RunId> id = view_.current();
    const bool current = id && catalog_.all().contains(*id);
    rename_->setEnabled(current);
    tag_->setEnabled(count > 0);
    delete_->setEnabled(count > 0);
    selected_->setEnabled(count > 0);
    previous_->setEnabled(current && catalog_.predecessorOf(*id));
    campaign_->setEnabled(current && isOfCampaign(catalog_.all().at(*id).run));
}

void RunActions::compareCampaign() {
    emit comparisonWanted(catalog_.campaignOf(view_.current().value()), std::nullopt);
}

void RunActions::compareSelected() {
    std::vector<Run> runs;
    for (const RunId id : view_.selectedRuns()) {
        runs.push_back(catalog_.all().at(id).run);
    }
    emit comparisonWanted(runs, std::nullopt);
}

void RunActions::rename() {
    const RunId id = view_.current().value();
    auto* dialog = new FormDialog(&view_, tr("Rename run %1").arg(number(id)));
    auto* name = new QLineEdit(text(catalog_.all().at(id).run.name));
    name->selectAll();
    dialog->addRow(tr("New &name"), name);
    dialog->ask(tr("Rename"), [this, id, name] {
        WindowContext::of(*this).relabel({id}, {.name = checkedName(name->text().toStdString())});
    });
}

void RunActions::tag() {
    const std::vector<RunId> ids = view_.selectedRuns();
    KeyValues shared = catalog_.all().at(ids.front()).run.tags;
    for (const RunId id : ids) {
        const KeyValues& own = catalog_.all().at(id).run.tags;
        std::erase_if(shared, [&](const auto& tag) {
            return !own.contains(tag.first) || own.at(tag.first) != tag.second;
        });
    }
    auto* dialog =
        new FormDialog(&view_, tr("Tags of %1").arg(text(formatCount(std::ssize(ids), "run"))));
    auto* lines = new QPlainTextEdit(tagText(shared));
    lines->setTabChangesFocus(true);
    lines->moveCursor(QTextCursor::End);
    dialog->addRow(quietLabel(
        ids.size() > 1
            ? tr("One KEY=VALUE on each line. Tags that not all these runs share stay as they are.")
            : tr("One KEY=VALUE on each line.")));
    dialog->addRow(tr("&Tags"), lines);
    dialog->ask(tr("&Set"), [this, ids, shared, lines] {
        WindowContext::of(*this).relabel(ids, tagChange(shared, lines->toPlainText()));
    });
}

void RunActions::remove() {
    WindowContext& context = WindowContext::of(*this);
    context.edit(
        [this, workbench = context.workbench(), ids = view_.selectedRuns()](const Progress&) {
            workbench.remove(ids);
            return [this, ids] { emit removed(ids); };
        });
}

void RunActions::undo() {
    WindowContext& context = WindowContext::of(*this);
    context.edit([this, &context,
                  workbench = context.workbench()](const Progress&) -> std::function<void()> {
        if (workbench.runsInTrash() == 0) {
            return [&context] { context.say(tr("There is no deletion to undo.")); };
        }
        return [this, runs = workbench.undoRemoval()] { emit restored(runs); };
    });
}

void RunActions::emptyTrash() {
    WindowContext& context = WindowContext::of(*this);
    const Task erase = [&context, workbench = context.workbench()](const Progress&) {
        workbench.emptyTrash();
        return [&context] { context.say(tr("The trash is empty.")); };
    };
    context.edit([this, &context, erase, workbench = context.workbench()](const Progress&) {
        return [this, &context, erase, count = static_cast<std::int64_t>(workbench.runsInTrash())] {
            if (count == 0) {
                context.say(tr("The trash is empty."));
                return;
            }
            askQuestion(&view_,
                        tr("Erase %1 for good? That cannot be undone.")
                            .arg(text(formatCount(count, "deleted run"))),
                        {{tr("&Erase"), [&context, erase] {
                              context.perform(tr("Emptying the trash"), erase);
                          }}});
        };
    });
}

} // namespace takt::gui

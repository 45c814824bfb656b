#include "app/gui/shared/table_actions.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/save_dialog.h"
#include "app/gui/shared/window_context.h"
#include "core/workbench/output/output_file.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace takt::gui {
namespace {

void save(QWidget& owner, const TableSource& source, const QString& path) {
    const std::map<std::string, TableFormat> formats{{".csv", TableFormat::csv},
                                                     {".md", TableFormat::markdown},
                                                     {".tex", TableFormat::latex},
                                                     {".txt", TableFormat::text}};
    WindowContext& context = WindowContext::of(owner);
    const auto format = formats.find(endingOf(path.toStdString()));
    if (format == formats.end()) {
        context.report(
            QObject::tr("Cannot tell the format of %1. End it in .csv, .md, .tex or .txt.")
                .arg(path));
        return;
    }
    context.edit([&context, path, table = source(format->second)](const Progress&) {
        writeWhole(path.toStdString(), table);
        return [&context, path] { context.say(QObject::tr("Wrote %1").arg(path)); };
    });
}

} // namespace

QList<QAction*> tableActions(QWidget& owner, const TableSource& source) {
    QList<QAction*> actions;
    const auto add = [&](const char* name, auto slot) {
        actions << new QAction(QObject::tr(name), &owner);
        QObject::connect(actions.back(), &QAction::triggered, &owner, std::move(slot));
    };
    for (const auto& choice : {std::pair("Copy for a &spreadsheet", TableFormat::spreadsheet),
                               {"Copy as &text", TableFormat::text},
                               {"Copy as &CSV", TableFormat::csv},
                               {"Copy as &Markdown", TableFormat::markdown},
                               {"Copy as &LaTeX", TableFormat::latex}}) {
        add(choice.first, [&owner, source, format = choice.second] {
            QGuiApplication::clipboard()->setText(text(source(format)));
            WindowContext::of(owner).say(QObject::tr("Copied the table."));
        });
    }
    add("Save the table &as…", [&owner, source] {
        askWhereToSave(&owner, QObject::tr("Save the table"), QObject::tr("table"),
                       {"CSV (*.csv)", "Markdown (*.md)", "LaTeX (*.tex)", "Text (*.txt)"},
                       [&owner, source](const QString& path) { save(owner, source, path); });
    });
    return actions;
}

void offerTableActions(QWidget& view, const TableSource& source) {
    const QList<QAction*> actions = tableActions(view, source);
    actions.front()->setShortcut(QKeySequence::Copy);
    actions.front()->setShortcutContext(Qt::WidgetShortcut);
    view.addActions(actions);
    view.setContextMenuPolicy(Qt::ActionsContextMenu);
}

} // namespace takt::gui

#include "app/gui/main_window.h"
#include "app/gui/preferences.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>

#include <cstdio>

namespace {

int badUsage(const QString& message) {
    std::fprintf(stderr, "taktlab: %s\n", qUtf8Printable(message));
    return 2;
}

} // namespace

int main(int argc, char** argv) {
    QCoreApplication::setOrganizationName("taktlab");
    QCoreApplication::setApplicationName("taktlab");
    QCoreApplication::setApplicationVersion(TAKTLAB_VERSION);
    QCommandLineParser parser;
    parser.setApplicationDescription("The Taktlab window. takt does the same work in a terminal.");
    const QCommandLineOption help({"h", "help"}, "Print this help.");
    const QCommandLineOption version = parser.addVersionOption();
    const QCommandLineOption workspace(
        "workspace", "Default: taktlab/workspace.taktlab in the XDG data folder.", "FILE");
    parser.addOptions({help, workspace});
    parser.addPositionalArgument(
        "FILE",
        "Captures or probe recordings to import; a plan (.toml) or workspace (.taktlab) to open.",
        "[FILE...]");

    // Before the QApplication, which aborts where there is no display.
    if (!parser.parse(QStringList(argv, argv + argc))) {
        return badUsage(parser.errorText() + " See 'taktlab --help'.");
    }
    if (parser.isSet(help) || parser.isSet(version)) {
        const QCoreApplication console(argc, argv);
        parser.isSet(help) ? parser.showHelp() : parser.showVersion();
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return badUsage("There is no display. 'takt' does the same work in a terminal.");
    }

    const QApplication application(argc, argv);
    QApplication::setWindowIcon(QIcon(":/icons/taktlab.svg"));
    try {
        takt::gui::applyAppearance();
        QStringList files = parser.positionalArguments();
        std::optional<std::string> path;
        if (parser.isSet(workspace)) {
            path = parser.value(workspace).toStdString();
        } else if (const auto named = std::ranges::find_if(files, takt::gui::namesWorkspace);
                   named != files.end()) {
            path = files.takeAt(named - files.begin()).toStdString();
        }
        if (path && takt::gui::namesWorkspace(QString::fromStdString(*path))) {
            takt::gui::noteRecentFile(QString::fromStdString(*path));
        }
        takt::gui::MainWindow window{takt::Workbench(path)};
        window.show();
        window.openFiles(files);
        return QApplication::exec();
    } catch (const takt::InputError& error) {
        return badUsage(QString::fromUtf8(error.what()));
    }
}

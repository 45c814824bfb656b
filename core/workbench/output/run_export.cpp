#include "core/workbench/output/run_export.h"

#include <fmt/core.h>

#include <QFile>
#include <QTemporaryDir>

#include <filesystem>

namespace takt {

std::vector<std::string> exportRuns(const Workspace& workspace, std::span<const RunId> ids,
                                    const std::string& file, bool withPayloads,
                                    const Progress& progress) {
    // SQLite would take a log that was left there for the new file's.
    for (const char* suffix : {"", "-wal", "-journal"}) {
        if (std::error_code unknown;
            exists(std::filesystem::symlink_status(file + suffix, unknown))) {
            throw InputError(fmt::format(
                "{}{} is there already, and a workspace is never replaced. Choose another name.",
                file, suffix));
        }
    }
    const QString name = QString::fromStdString(file);
    const QTemporaryDir beside(name + ".part-XXXXXX");
    if (!beside.isValid()) {
        throw InputError(
            fmt::format("Cannot write {}: {}.", file, beside.errorString().toStdString()));
    }
    QFile part(beside.filePath("runs.taktlab"));
    Transfer transfer;
    try {
        transfer = Workspace::createPortable(part.fileName().toStdString())
                       .takeRuns(workspace, ids, {.keepsIds = true, .keepsPayloads = withPayloads},
                                 progress);
    } catch (const DiskFull&) {
        throw DiskFull(fmt::format("Cannot write {}: its disk is full.", file));
    }
    if (transfer.arrivals.empty()) {
        throw InputError(transfer.damage.empty() ? "There are no runs to export."
                                                 : transfer.damage.back());
    }
    // It replaces nothing, not even a file that has come meanwhile.
    if (!part.rename(name)) {
        throw SystemError(
            fmt::format("Cannot write {}: {}.", file, part.errorString().toStdString()));
    }
    return transfer.damage;
}

} // namespace takt

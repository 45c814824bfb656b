#include "core/workbench/output/output_file.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <QSaveFile>

#include <filesystem>

namespace takt {

OutputFile::OutputFile(const std::string& path, OutputKind kind)
    : file_(std::make_unique<QSaveFile>(QString::fromStdString(path))), kind_(kind) {
    refuseToReplace(file_->fileName().toStdString(), kind_);
    // Unbuffered, so that a full disk shows at the write that met it.
    if (!file_->open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        throw InputError(failure());
    }
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const qint64 written = file_->write(&bytes.front(), std::ssize(bytes));
        if (written <= 0) {
            throw SystemError(failure());
        }
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void OutputFile::commit() {
    refuseToReplace(file_->fileName().toStdString(), kind_);
    if (!file_->commit()) {
        throw SystemError(failure());
    }
}

std::string OutputFile::failure() const {
    return fmt::format("Cannot write {}: {}.", file_->fileName().toStdString(),
                       file_->errorString().toStdString());
}

void writeWhole(const std::string& path, std::string_view bytes, OutputKind kind) {
    OutputFile file(path, kind);
    file.write(bytes);
    file.commit();
}

std::string endingOf(const std::string& path) {
    return lowerCase(std::filesystem::path(path).extension().string());
}

} // namespace takt

#include "tests/support/process.h"

#include <QProcess>

#include <stdexcept>

namespace takt::test {

Finished runProgram(const std::string& program, const std::vector<std::string>& arguments,
                    std::chrono::seconds limit) {
    QStringList words;
    for (const std::string& argument : arguments) {
        words << QString::fromStdString(argument);
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }

    QProcess process;
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(QString::fromStdString(program), words);
    if (!process.waitForFinished(static_cast<int>(std::chrono::milliseconds(limit).count())) ||
        process.exitStatus() != QProcess::NormalExit) {
        throw std::runtime_error(program + ": " + process.errorString().toStdString() + "\n" +
                                 process.readAllStandardError().toStdString());
    }
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace takt::test

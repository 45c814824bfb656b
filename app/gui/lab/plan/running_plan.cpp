#include "app/gui/lab/plan/running_plan.h"

#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/shared/labels.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QTextDocument>

namespace takt::gui {

RunningPlan::RunningPlan(const std::string& workspace)
    : key_("running/" +
           QCryptographicHash::hash(QFileInfo(text(workspace)).absoluteFilePath().toUtf8(),
                                    QCryptographicHash::Sha1)
               .toHex()),
      folder_(QFileInfo(QSettings().fileName()).dir().filePath(key_)) {}

void RunningPlan::remember(const PlanDocument& document) const {
    forget();
    QString path = document.source();
    if (document.modified()) {
        QDir().mkpath(folder_);
        QFile::setPermissions(folder_, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        path = QDir(folder_).filePath(document.fileName());
        document.writeTo(path);
    }
    QSettings().setValue(key_, path);
}

void RunningPlan::forget() const {
    QSettings().remove(key_);
    QDir(folder_).removeRecursively();
}

bool RunningPlan::reopen(PlanDocument& document) const {
    const QString path = QSettings().value(key_).toString();
    if (path.isEmpty()) {
        return false;
    }
    const bool copied = path.startsWith(folder_);
    document.open(path, copied);
    document.document()->setModified(copied);
    return true;
}

} // namespace takt::gui

#include "app/gui/lab/plan/plan_document.h"

#include "app/gui/shared/labels.h"
#include "core/model/error.h"
#include "core/workbench/locations.h"
#include "core/workbench/output/output_file.h"

#include <QDir>
#include <QFileInfo>
#include <QPlainTextDocumentLayout>
#include <QStringDecoder>
#include <QTextCursor>

namespace takt::gui {
namespace {

constexpr const char* newPlan = R"(name = "New plan"

[test]
kind = "periodic"
period = "1ms"
count = 10000
)";

} // namespace

PlanDocument::PlanDocument(QObject* parent) : QObject(parent), document_(new QTextDocument(this)) {
    document_->setDocumentLayout(new QPlainTextDocumentLayout(document_));
    connect(document_, &QTextDocument::contentsChanged, this, &PlanDocument::read);
    connect(document_, &QTextDocument::modificationChanged, this, &PlanDocument::changed);
    startNew();
}

void PlanDocument::startNew(const QString& content) {
    replace(content.isEmpty() ? newPlan : content, "untitled.toml", {});
}

void PlanDocument::open(const QString& path, bool asTemplate) {
    QStringDecoder utf8(QStringDecoder::Utf8);
    const QString words = utf8(QByteArray::fromStdString(lab::readPlanText(path.toStdString())));
    if (utf8.hasError()) {
        throw InputError(path.toStdString() + " is not text in UTF-8, so it is not a plan.");
    }
    const QString whole = QFileInfo(path).absoluteFilePath();
    const bool shipped = QFileInfo(path).dir() == QDir(text(resourceDir() / "plans"));
    replace(words, whole, asTemplate || shipped ? QString() : whole);
}

void PlanDocument::writeTo(const QString& path) const {
    try {
        writeWhole(path.toStdString(), content().toStdString(), OutputKind::plan);
    } catch (const SystemError& error) {
        throw InputError(error.what());
    }
}

void PlanDocument::saveAs(const QString& path) {
    writeTo(path);
    source_ = path_ = path;
    document_->setModified(false);
    read();
}

void PlanDocument::replace(const QString& content, const QString& source, const QString& path) {
    source_ = source;
    path_ = path;
    document_->setPlainText(content);
    document_->setModified(false);
    read();
    emit replaced();
}

void PlanDocument::edit(const lab::PlanText& edited) {
    // Only what differs, so that the text's view keeps its place.
    const QString before = content();
    const QString after = text(edited.text());
    if (before == after) {
        return;
    }
    const auto start = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
    const auto end = std::mismatch(before.rbegin(), std::reverse_iterator(start.first),
                                   after.rbegin(), std::reverse_iterator(start.second));
    QTextCursor cursor(document_);
    cursor.beginEditBlock();
    cursor.setPosition(static_cast<int>(start.first - before.begin()));
    cursor.setPosition(static_cast<int>(end.first.base() - before.begin()),
                       QTextCursor::KeepAnchor);
    cursor.insertText(QString(start.second, end.second.base() - start.second));
    cursor.endEditBlock();
}

QString PlanDocument::fileName() const {
    return QFileInfo(source_).fileName();
}

bool PlanDocument::modified() const {
    return document_->isModified();
}

QString PlanDocument::content() const {
    // Not toPlainText, which would turn no-break spaces into others.
    return document_->toRawText()
        .replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n');
}

void PlanDocument::read() {
    const std::string words = content().toStdString();
    plan_.reset();
    keyError_.reset();
    error_.clear();
    errorLine_ = 0;
    try {
        plan_ = lab::parsePlan(words, source_.toStdString());
    } catch (const InputError& error) {
        error_ = QString::fromUtf8(error.what());
        if (const auto* ofKey = dynamic_cast<const lab::KeyError*>(&error)) {
            keyError_ = *ofKey;
        }
        if (const auto* ofLine = dynamic_cast<const lab::LineError*>(&error)) {
            errorLine_ = ofLine->line();
            error_ = tr("Line %1: %2").arg(errorLine_).arg(QString::fromUtf8(ofLine->problem()));
        }
    }
    try {
        toml_.emplace(words);
    } catch (const InputError&) {
        toml_.reset();
    }
    emit changed();
}

} // namespace takt::gui

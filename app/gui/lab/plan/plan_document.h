#pragma once

#include "core/lab/plan/plan_edit.h"

#include "core/lab/plan/section.h"
#include <QObject>

class QTextDocument;

namespace takt::gui {

/// The open plan. Its text is the one truth: all else is read from it after each change.
class PlanDocument : public QObject {
    Q_OBJECT

public:
    explicit PlanDocument(QObject* parent);

    /// With this text, or else the start of a plan.
    void startNew(const QString& content = {});
    /// A template or a shipped plan is never saved over. These throw InputError, and then change
    /// nothing.
    void open(const QString& path, bool asTemplate = false);
    void saveAs(const QString& path);
    void writeTo(const QString& path) const;
    /// One step for Undo.
    void edit(const lab::PlanText& edited);

    QTextDocument* document() const { return document_; }
    /// Empty until it has a file of its own.
    const QString& path() const { return path_; }
    /// The file that it was read from, even if that is a template.
    const QString& source() const { return source_; }
    QString fileName() const;
    bool modified() const;

    /// Null unless the text is valid TOML.
    const lab::PlanText* toml() const { return toml_ ? &*toml_ : nullptr; }
    /// Null unless it is also a valid plan; `error` then says why.
    const lab::Plan* plan() const { return plan_ ? &*plan_ : nullptr; }
    const QString& error() const { return error_; }
    /// Null unless the error is of one key.
    const lab::KeyError* keyError() const { return keyError_ ? &*keyError_ : nullptr; }
    /// From 1; 0 without an error.
    int errorLine() const { return errorLine_; }
    bool lacksDevices() const { return toml_ && toml_->keys({"devices"}).empty(); }

signals:
    void changed();
    /// It is another plan now.
    void replaced();

private:
    QString content() const;
    void replace(const QString& content, const QString& source, const QString& path);
    void read();

    QTextDocument* document_;
    QString path_;
    QString source_;
    std::optional<lab::PlanText> toml_;
    std::optional<lab::Plan> plan_;
    QString error_;
    std::optional<lab::KeyError> keyError_;
    int errorLine_ = 0;
};

} // namespace takt::gui

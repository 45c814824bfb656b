#pragma once

#include "core/lab/plan/plan.h"

#include <QWidget>

namespace takt::gui {

class PlanDocument;
struct FormScope;

/// The devices, the tap, and what goes between them.
class PlanDiagram : public QWidget {
public:
    PlanDiagram();

    /// Of a plan with an error: what it last was, or else only its devices.
    void show(const PlanDocument& document, const FormScope& scope);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Node {
        QString name;
        QString detail;
    };
    struct Arrow {
        qsizetype from = 0;
        qsizetype to = 0;
        QString words;
        bool isLoad = false;
        bool returns = false;
    };

    qsizetype nodeFor(const std::string& name, const QString& detail = {});
    void addArrow(const Arrow& arrow);
    void addTraffic(const lab::Cell& cell);
    double middleOf(qsizetype node) const;
    void paintArrow(QPainter& painter, const Arrow& arrow, double y) const;

    std::vector<std::string> devices_;
    QList<Node> nodes_;
    QList<Arrow> arrows_;
    QString tap_;
};

} // namespace takt::gui

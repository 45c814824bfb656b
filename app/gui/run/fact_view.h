#pragma once

#include "core/tables/facts.h"

#include <QWidget>

namespace takt::gui {

/// Facts as labels. Each value's accessible name is its fact's label, and its tooltip defines it.
class FactView : public QWidget {
public:
    enum class Style {
        /// One row of large statistics.
        headline,
        /// A few columns of label and value.
        details,
        /// One narrow column, with the values wrapped.
        card
    };

    explicit FactView(Style style) : style_(style) {}

    void setFacts(const std::vector<Fact>& facts);

private:
    Style style_;
};

} // namespace takt::gui

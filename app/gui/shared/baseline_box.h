#pragma once

#include "core/model/run.h"

#include <QComboBox>

#include <span>

namespace takt::gui {

/// Which of some runs the others are set against, if any. The choice stays while that run does.
class BaselineBox : public QComboBox {
public:
    BaselineBox();

    void setRuns(std::span<const Picked> runs);
    void choose(std::optional<RunId> run);
    std::optional<RunId> run() const;
    /// Among the runs.
    std::optional<std::size_t> position() const;
};

} // namespace takt::gui

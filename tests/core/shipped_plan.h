#pragma once

#include "core/lab/plan/plan.h"
#include "tests/support/files.h"

namespace takt::test {

inline lab::Plan shipped(const std::string& name) {
    return lab::readPlan(sourceDir() / "resources/plans" / name);
}

} // namespace takt::test

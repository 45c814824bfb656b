#pragma once

#include "core/lab/device/transcript.h"
#include "core/lab/doctor/doctor.h"

namespace takt::lab {

/// As a terminal shows them.
std::string findingsText(const std::vector<Finding>& findings);

/// What a user attaches to a bug report. `planText` is empty for a host without a plan.
std::string benchReport(const std::string& planText, std::string_view version,
                        const std::vector<Finding>& findings, const Transcript& transcript);

} // namespace takt::lab

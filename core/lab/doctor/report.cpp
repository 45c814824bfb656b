#include "core/lab/doctor/report.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <utility>

namespace takt::lab {

std::string findingsText(const std::vector<Finding>& findings) {
    std::string text;
    std::string subject;
    for (const Finding& each : findings) {
        if (std::exchange(subject, each.subject) != each.subject) {
            text += fmt::format("\n{}\n", singleLine(subject));
        }
        text += fmt::format("  {:<8} {}\n  {:<8}   {}\n", levelKey(each.level),
                            singleLine(each.title), "", singleLine(each.evidence));
        if (!each.fix.empty()) {
            text += fmt::format("  {:<8}   Fix: {}\n", "", singleLine(each.fix));
        }
    }
    return text;
}

std::string benchReport(const std::string& subject, std::string_view version,
                        const std::vector<Finding>& findings, const Transcript& transcript) {
    utsname here{};
    uname(&here);
    return fmt::format(
        "Taktlab's report on {}\n\nTaktlab {} on Linux {} ({}), {}\n\n"
        "It has the devices' names and addresses. It leaves out the plan's own commands and their\n"
        "output, unless they have store_text, and the kernel parameters that do not bear on "
        "timing.\n\n"
        "FINDINGS\n{}\nCOMMANDS\n\n{}",
        singleLine(subject), version, here.release, here.machine, formatDate(timeNow()),
        findingsText(findings), transcript.text());
}

} // namespace takt::lab

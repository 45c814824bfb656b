#include "core/lab/doctor/report.h"

#include "core/lab/device/process.h"
#include "core/lab/plan/plan_keys.h"
#include "core/lab/plan/toml_layout.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <sstream>
#include <utility>

namespace takt::lab {
namespace {

void hideCommands(toml::node& node) {
    if (toml::array* list = node.as_array()) {
        std::ranges::for_each(*list, hideCommands);
    } else if (toml::table* table = node.as_table()) {
        for (const std::string_view key : commandKeys) {
            if (table->contains(key) && !(*table)[key].is_table()) {
                table->insert_or_assign(key, "left out");
            }
        }
        table->for_each([](const toml::key&, toml::node& each) { hideCommands(each); });
    }
}

/// Without its comments too, which may hold anything.
std::string withoutCommands(const std::string& planText) {
    toml::table plan = parseToml(planText, "the plan");
    hideCommands(plan);
    std::ostringstream text;
    text << plan;
    return text.str();
}

std::string sshVersion() {
    Process ssh({"sh", "-c", "ssh -V 2>&1"});
    std::string input;
    std::string output;
    std::string errors;
    while (ssh.exchange(input, output, errors)) {
    }
    return squeezed(output);
}

} // namespace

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

std::string benchReport(const std::string& planText, std::string_view version,
                        const std::vector<Finding>& findings, const Transcript& transcript) {
    utsname here{};
    uname(&here);
    return fmt::format("Taktlab {} on Linux {} ({}), {}\n{}\n\n"
                       "This report has the devices' names and addresses. It leaves out the plan's "
                       "own commands and their\n"
                       "output, unless they have store_text, and the kernel parameters that do not "
                       "bear on timing.\n\n"
                       "FINDINGS\n{}\nPLAN\n\n{}\n\nCOMMANDS\n\n{}",
                       version, here.release, here.machine, formatDate(timeNow()), sshVersion(),
                       findingsText(findings),
                       planText.empty() ? "None" : withoutCommands(planText), transcript.text());
}

} // namespace takt::lab

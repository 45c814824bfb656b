#include "app/cli/json/output.h"
#include "app/cli/lab_session.h"
#include "app/cli/shared_options.h"
#include "core/model/text.h"
#include "core/workbench/locations.h"

#include <fmt/core.h>

#include <utility>

namespace takt::cli {
namespace {

void print(const std::vector<lab::Finding>& findings) {
    std::string subject;
    for (const lab::Finding& each : findings) {
        if (std::exchange(subject, each.subject) != each.subject) {
            fmt::print("\n{}\n", singleLine(subject));
        }
        fmt::print("  {:<8} {}\n  {:<8}   {}\n", levelKey(each.level), singleLine(each.title), "",
                   singleLine(each.evidence));
        if (!each.fix.empty()) {
            fmt::print("  {:<8}   Fix: {}\n", "", singleLine(each.fix));
        }
    }
}

class Doctor final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("PLAN|HOST", target_, "A plan, a host for ssh, or 'local'");
    }

    void run(const Common& common) override {
        const std::vector<lab::Finding> findings = [&] {
            LabSession session;
            return namesPlan(target_) ? lab::examine(lab::readPlan(target_), programDir(),
                                                     session.listener(), session.progress())
                                      : lab::examine(lab::deviceForHost(target_), programDir(),
                                                     session.listener(), session.progress());
        }();
        common.json ? printFindingsJson(findings) : print(findings);
        if (!isFit(findings)) {
            std::fflush(stdout);
            throw SystemError(fmt::format("{} is not fit to run: see the failures.", target_));
        }
    }

private:
    std::string target_;
};

} // namespace

CommandEntry doctorCommand() {
    return {"doctor", "Check that a plan's devices, or a host, are fit for a test",
            std::make_unique<Doctor>()};
}

} // namespace takt::cli

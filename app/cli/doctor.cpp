#include "app/cli/json/output.h"
#include "app/cli/lab_session.h"
#include "app/cli/shared_options.h"
#include "core/lab/doctor/report.h"
#include "core/model/text.h"
#include "core/workbench/output/output_file.h"

#include <fmt/core.h>

#include <utility>

namespace takt::cli {
namespace {

class Doctor final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("PLAN|HOST", target_, "A plan, a host for ssh, or 'local'");
        arguments.option(
            "--report", "FILE",
            [this](const std::string& path) {
                refuseToReplace(path);
                report_ = path;
            },
            "Also write all that a bug report needs: versions, the NIC, and each command with its "
            "output");
    }

    void run(const Common& common) override {
        // Now, as a path that cannot be written should not cost the trials.
        std::optional<OutputFile> file;
        if (report_) {
            file.emplace(*report_);
        }
        const std::string planText = namesPlan(target_) ? lab::readPlanText(target_) : "";
        lab::Transcript transcript;
        std::vector<lab::Finding> findings;
        const auto examine = [&](const auto& subject) {
            LabSession session;
            findings = Workbench::examine(subject, session.listener(), session.progress(),
                                          file ? &transcript : nullptr);
        };
        const auto writeReport = [&] {
            if (file) {
                file->write(lab::benchReport(planText, TAKTLAB_VERSION, findings, transcript));
                file->commit();
                fmt::print(stderr, "Wrote {}. Read it before you pass it on.\n",
                           singleLine(*report_));
            }
        };
        try {
            namesPlan(target_) ? examine(lab::parsePlan(planText, target_))
                               : examine(lab::deviceForHost(target_));
        } catch (const Cancelled&) {
            // What hung is in its last commands.
            writeReport();
            throw;
        }
        common.json ? printFindingsJson(findings) : fmt::print("{}", lab::findingsText(findings));
        writeReport();
        if (!isFit(findings)) {
            std::fflush(stdout);
            throw SystemError(fmt::format("{} is not fit to run: see the failures.", target_));
        }
    }

private:
    std::string target_;
    std::optional<std::string> report_;
};

} // namespace

CommandEntry doctorCommand() {
    return {"doctor", "Check that a plan's devices, or a host, are fit for a test",
            std::make_unique<Doctor>()};
}

} // namespace takt::cli

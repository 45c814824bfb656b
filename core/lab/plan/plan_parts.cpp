// What a plan's text says of a device and to the doctor, before it is a valid plan.
#include "core/lab/plan/plan_edit.h"
#include "core/lab/plan/readers.h"
#include "core/lab/plan/toml_layout.h"
#include "core/model/error.h"

#include <sstream>

namespace takt::lab {
namespace {

void eraseLength(toml::table& test) {
    for (const char* key : {"count", "duration", "warm_up"}) {
        test.erase(key);
    }
}

void eraseCounts(toml::table& configuration) {
    configuration.erase("repeats");
    configuration.erase("shuffle");
    if (toml::table* test = configuration["test"].as_table()) {
        eraseLength(*test);
        if (test->empty()) {
            configuration.erase("test");
        }
    }
    if (toml::table* streams = configuration["streams"].as_table()) {
        streams->for_each([](const toml::key&, toml::table& stream) { eraseLength(stream); });
    }
}

} // namespace

DevicePlan PlanText::device(const std::string& name) const {
    return readDevice(name, Section(layout_->root, "").table("devices").table(name));
}

std::string PlanText::examinedPart() const {
    toml::table plan = layout_->root;
    plan.erase("name");
    plan.erase("origin");
    eraseCounts(plan);
    if (toml::table* configurations = plan["configurations"].as_table()) {
        configurations->for_each([](const toml::key&, toml::table& each) { eraseCounts(each); });
    }
    std::ostringstream written;
    written << toml::json_formatter(plan);
    return written.str();
}

} // namespace takt::lab

#include "core/workbench/pick.h"

#include "core/model/error.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::size_t mostChoicesListed = 8;

template <typename Test>
std::vector<std::size_t> positionsWhere(const Run& run, Test test) {
    std::vector<std::size_t> positions;
    for (std::size_t index = 0; index < run.measurements.size(); ++index) {
        if (test(run.measurements[index])) {
            positions.push_back(index);
        }
    }
    return positions;
}

std::vector<std::size_t> matches(const Run& run, const std::string& wanted) {
    const std::optional<std::int64_t> position = wholeNumber(wanted);
    auto found = positionsWhere(run, [&](const Measurement& each) {
        return position ? &each - run.measurements.data() == *position : each.name == wanted;
    });
    // A number out of range is a mistake, not a part of some address.
    if (found.empty() && !position) {
        found = positionsWhere(run, [&](const Measurement& each) {
            return metricKey(each.metric) == wanted || each.name.find(wanted) != std::string::npos;
        });
    }
    // A stream's name is also in those of what is derived from it.
    const auto isDerived = [&](std::size_t index) { return run.measurements[index].isDerived(); };
    if (!std::ranges::all_of(found, isDerived)) {
        std::erase_if(found, isDerived);
    }
    return found;
}

/// Those that were found, or all if none was.
std::string choices(const Run& run, std::vector<std::size_t> found) {
    if (found.empty()) {
        found = positionsWhere(run, [](const Measurement&) { return true; });
    }
    std::string list;
    for (const std::size_t index :
         std::span(found).first(std::min(found.size(), mostChoicesListed))) {
        list +=
            fmt::format("{}{} '{}'", list.empty() ? "" : ", ", index, run.measurements[index].name);
    }
    return found.size() > mostChoicesListed ? list + " and more" : list;
}

} // namespace

Picked pick(Run run, const std::optional<std::string>& wanted) {
    if (run.state == RunState::running) {
        throw InputError(fmt::format("The run '{}' is still running.", run.name));
    }
    if (run.measurements.empty()) {
        throw InputError(fmt::format("The run '{}' has no measurements, as no periodic stream was "
                                     "found in it. Import it with a period to measure any stream.",
                                     run.name));
    }
    const std::vector<std::size_t> found = matches(run, wanted.value_or("0"));
    if (found.size() != 1) {
        throw InputError(fmt::format("The run '{}' has {} measurement '{}'. It has {}.", run.name,
                                     found.empty() ? "no" : "more than one", *wanted,
                                     choices(run, found)));
    }
    return {std::move(run), found.front()};
}

std::vector<Picked> pickEach(const Run& run, const std::string& wanted) {
    std::vector<Picked> all;
    for (const std::size_t index : matches(run, wanted)) {
        if (const Measurement& each = run.measurements[index];
            each.isDerived() && metricKey(each.metric) == wanted) {
            all.push_back({run, index});
        }
    }
    return all.empty() ? std::vector{pick(run, wanted)} : all;
}

} // namespace takt

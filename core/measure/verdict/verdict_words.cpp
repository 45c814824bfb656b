#include "core/measure/verdict/verdict_words.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

constexpr std::size_t mostReasons = 4;

constexpr std::size_t mostNamed = 3;

/// Names have commas of their own.
std::string listed(std::span<const std::string> names, std::int64_t all) {
    const auto shown = names.first(std::min(names.size(), mostNamed));
    const std::int64_t more = all - std::ssize(shown);
    return fmt::format("{}{}", fmt::join(shown, "; "),
                       more > 0 ? fmt::format("; and {} more", formatCount(more)) : "");
}

} // namespace

std::string scopeWords(const Verdict& verdict) {
    std::vector<std::string> parts;
    const char* other = "other measurement";
    for (const auto& [role, noun] :
         {std::pair(Role::cyclic, other), {Role::load, "load"}, {Role::service, "service"}}) {
        std::vector<std::string> names;
        for (const Verdict::Omission& each : verdict.leftOut) {
            if (each.role == role) {
                names.push_back(each.name);
            }
        }
        if (!names.empty()) {
            parts.push_back(fmt::format("{} ({})", formatCount(std::ssize(names), noun),
                                        listed(names, std::ssize(names))));
        }
    }
    if (const Unmeasured& rest = verdict.unmeasured; rest.streams > 0) {
        parts.push_back(fmt::format("{} without a measurement ({})",
                                    formatCount(rest.streams, "stream"),
                                    listed(rest.busiest, rest.streams)));
    }
    // Only a limit on gates has a value and no measurement.
    if (verdict.judged.empty() &&
        std::ranges::any_of(verdict.checks,
                            [](const Verdict::Check& each) { return each.value.has_value(); })) {
        return "Only the gates were judged.";
    }
    return fmt::format("Judged {}.{}",
                       verdict.judged.empty() ? "nothing"
                                              : listed(verdict.judged, std::ssize(verdict.judged)),
                       parts.empty() ? "" : fmt::format(" Left out {}.", fmt::join(parts, ", ")));
}

std::string verdictWords(const Verdict& verdict) {
    std::vector<std::string> words = verdict.reasons();
    if (verdict.result != Verdict::Result::pass && words.size() > mostReasons) {
        const auto more = static_cast<std::int64_t>(words.size() - mostReasons);
        words.resize(mostReasons);
        words.push_back(fmt::format("And {}.", formatCount(more, "more reason")));
    }
    if (verdict.judged.size() + verdict.leftOut.size() > 1 || verdict.unmeasured.streams > 0) {
        words.push_back(scopeWords(verdict));
    }
    return fmt::format("{}: {}", resultKey(verdict.result), fmt::join(words, " "));
}

} // namespace takt

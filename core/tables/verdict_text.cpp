#include "core/tables/verdict_text.h"

#include "core/model/utf8.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

using Result = Verdict::Result;

constexpr std::size_t mostNamed = 3;
constexpr std::size_t mostReasons = 4;

std::string escaped(std::string_view text) {
    std::string xml;
    for (const char letter : validUtf8(singleLine(text))) {
        const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
        xml += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
        // XML has no place for these two, though UTF-8 has.
        if (xml.ends_with("\uFFFE") || xml.ends_with("\uFFFF")) {
            xml.replace(xml.size() - 3, 3, "\uFFFD");
        }
    }
    return xml;
}

/// Names have commas of their own.
std::string listed(std::span<const std::string> names, std::int64_t all) {
    const auto shown = names.first(std::min(names.size(), mostNamed));
    const std::int64_t more = all - std::ssize(shown);
    return fmt::format("{}{}", fmt::join(shown, "; "),
                       more > 0 ? fmt::format("; and {} more", formatCount(more)) : "");
}

std::string suiteXml(const std::string& title, std::span<const Verdict::Check> checks,
                     const std::string& scope = {}) {
    const std::string name = escaped(title);
    std::string xml = fmt::format(
        R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}">)"
        "\n",
        name, checks.size(), std::ranges::count(checks, Result::fail, &Verdict::Check::result),
        std::ranges::count(checks, Result::inconclusive, &Verdict::Check::result));
    for (const Verdict::Check& check : checks) {
        const std::string words = escaped(check.words);
        xml +=
            fmt::format(R"(    <testcase classname="{}" name="{}">{}</testcase>)"
                        "\n",
                        name,
                        escaped(check.measurement.empty() ? check.limit
                                                          : check.measurement + ": " + check.limit),
                        check.result == Result::pass
                            ? fmt::format("<system-out>{}</system-out>", words)
                            : fmt::format(R"(<{} type="{}" message="{}"/>)",
                                          check.result == Result::fail ? "failure" : "error",
                                          resultKey(check.result), words));
    }
    if (!scope.empty()) {
        xml += fmt::format("    <system-out>{}</system-out>\n", escaped(scope));
    }
    return xml + "  </testsuite>\n";
}

std::string suiteXml(const Run& run) {
    Verdict verdict = verdictOf(run).value_or(Verdict());
    if (run.limits.empty()) {
        std::ranges::copy_if(run.notices, std::back_inserter(verdict.doubts), &Notice::isDoubt);
    }
    verdict.checks.push_back({.limit = "the run can be trusted",
                              .result = verdict.doubts.empty() && run.state == RunState::complete
                                            ? Result::pass
                                            : Result::inconclusive,
                              .words = fmt::format("{}", fmt::join(textsOf(verdict.doubts), " "))});
    return suiteXml(runLabel(run), verdict.checks, scopeWords(verdict));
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
    return fmt::format("Judged {}.{}",
                       verdict.judged.empty() ? "nothing"
                                              : listed(verdict.judged, std::ssize(verdict.judged)),
                       parts.empty() ? "" : fmt::format(" Left out {}.", fmt::join(parts, ", ")));
}

std::string verdictWords(const Verdict& verdict) {
    std::vector<std::string> words = verdict.reasons();
    if (verdict.result != Result::pass && words.size() > mostReasons) {
        const auto more = static_cast<std::int64_t>(words.size() - mostReasons);
        words.resize(mostReasons);
        words.push_back(fmt::format("And {}.", formatCount(more, "more reason")));
    }
    if (verdict.judged.size() + verdict.leftOut.size() > 1 || verdict.unmeasured.streams > 0) {
        words.push_back(scopeWords(verdict));
    }
    return fmt::format("{}: {}", resultKey(verdict.result), fmt::join(words, " "));
}

Cell verdictCell(const Run& run) {
    const std::optional<Verdict> verdict = verdictOf(run);
    return verdict ? Cell{.text = std::string(resultKey(verdict->result)),
                          .alarming = verdict->result != Result::pass,
                          .definition = verdictWords(*verdict)}
                   : Cell::unknown();
}

std::string junitXml(std::span<const Run> runs, std::span<const std::string> problems) {
    std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>)"
                      "\n<testsuites name=\"Taktlab\">\n";
    for (const Run& run : runs) {
        xml += suiteXml(run);
    }
    if (!problems.empty()) {
        const Verdict::Check check{.limit = "every run was made and judged",
                                   .result = Result::inconclusive,
                                   .words = fmt::format("{}", fmt::join(problems, " "))};
        xml += suiteXml("Taktlab", {&check, 1});
    }
    return xml + "</testsuites>\n";
}

} // namespace takt

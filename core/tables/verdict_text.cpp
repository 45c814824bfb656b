#include "core/tables/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

using Result = Verdict::Result;

std::string escaped(std::string_view text) {
    std::string xml;
    for (const char letter : singleLine(text)) {
        const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
        xml += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return xml;
}

std::string suiteXml(const Run& run, const Verdict& verdict) {
    std::vector<Verdict::Check> checks = verdict.checks;
    checks.push_back({.limit = "the run can be trusted",
                      .result = verdict.doubts.empty() ? Result::pass : Result::inconclusive,
                      .words = fmt::format("{}", fmt::join(verdict.doubts, " "))});
    const std::string name = escaped(runLabel(run));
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
    return xml + "  </testsuite>\n";
}

} // namespace

std::string verdictWords(const Verdict& verdict) {
    return fmt::format("{}: {}", resultKey(verdict.result), fmt::join(verdict.reasons(), " "));
}

Cell verdictCell(const Run& run) {
    const std::optional<Verdict> verdict = verdictOf(run);
    return verdict ? Cell{.text = std::string(resultKey(verdict->result)),
                          .alarming = verdict->result != Result::pass,
                          .definition = verdictWords(*verdict)}
                   : Cell::unknown();
}

std::string junitXml(std::span<const Run> runs) {
    std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>)"
                      "\n<testsuites name=\"Taktlab\">\n";
    for (const Run& run : runs) {
        if (const std::optional<Verdict> verdict = verdictOf(run)) {
            xml += suiteXml(run, *verdict);
        }
    }
    return xml + "</testsuites>\n";
}

} // namespace takt

#include "core/tables/verdict_text.h"

#include "core/model/utf8.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

using Result = Verdict::Result;

std::string xmlText(std::string_view text) {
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

std::string suiteXml(const std::string& title, std::span<const Verdict::Check> checks,
                     const std::string& scope = {}) {
    const std::string name = xmlText(title);
    std::string xml = fmt::format(
        R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}">)"
        "\n",
        name, checks.size(), std::ranges::count(checks, Result::fail, &Verdict::Check::result),
        std::ranges::count(checks, Result::inconclusive, &Verdict::Check::result));
    for (const Verdict::Check& check : checks) {
        const std::string words = xmlText(check.words);
        xml +=
            fmt::format(R"(    <testcase classname="{}" name="{}">{}</testcase>)"
                        "\n",
                        name,
                        xmlText(check.measurement.empty() ? check.limit
                                                          : check.measurement + ": " + check.limit),
                        check.result == Result::pass
                            ? fmt::format("<system-out>{}</system-out>", words)
                            : fmt::format(R"(<{} type="{}" message="{}"/>)",
                                          check.result == Result::fail ? "failure" : "error",
                                          resultKey(check.result), words));
    }
    if (!scope.empty()) {
        xml += fmt::format("    <system-out>{}</system-out>\n", xmlText(scope));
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

TableCell verdictCell(const Run& run) {
    const std::optional<Verdict> verdict = verdictOf(run);
    return verdict ? TableCell{.text = std::string(resultKey(verdict->result)),
                               .alarming = verdict->result != Result::pass,
                               .definition = verdictWords(*verdict)}
                   : TableCell::unknown();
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

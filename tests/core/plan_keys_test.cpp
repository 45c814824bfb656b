#include "core/lab/plan/plan_keys.h"
#include "core/model/text.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <regex>
#include <set>

using namespace takt;
using namespace takt::test;

namespace {

std::set<std::string> matchesIn(const std::string& text, const char* pattern) {
    const std::regex form(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), form), {}};
}

/// The words within its code spans.
std::set<std::string> codeWordsIn(std::string_view text) {
    std::set<std::string> words;
    for (const std::string& span : matchesIn(std::string(text), "`[^`\\n]+`")) {
        words.merge(matchesIn(span, R"([a-z][\w-]*)"));
    }
    return words;
}

} // namespace

TEST_CASE("the manual has every plan key and each of its words, and lists no other key") {
    const std::string manual = readFile(sourceDir() / "docs/plans.md");
    const std::set<std::string> named = codeWordsIn(manual);
    std::set<std::string> known{"true"};
    for (const lab::PlanKey& key : lab::planKeys()) {
        INFO(key.path);
        known.emplace(key.name());
        CHECK(named.contains(std::string(key.name())));
        for (const std::string& word :
             matchesIn(key.control == lab::PlanKey::Control::word ? key.usual : "", R"(\S+)")) {
            INFO(word);
            CHECK(named.contains(word));
        }
    }
    for (const std::string_view line : partsOf(manual, '\n')) {
        const std::string_view first = line.substr(0, line.find(" |", 1));
        if (line.starts_with("| `") && !first.ends_with(".toml`")) {
            for (const std::string& word : codeWordsIn(first)) {
                INFO(word);
                CHECK(known.contains(word));
            }
        }
    }
}

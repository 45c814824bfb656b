#include "app/gui/lab/plan/plan_fields.h"
#include "core/lab/plan/plan_edit.h"
#include "core/workbench/locations.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;
using namespace takt::test;
using lab::PlanText;

namespace {

std::string with(const std::string& text, const lab::KeyPath& path, const std::string& value) {
    return PlanText(text).with(path, value).text();
}

std::string without(const std::string& text, const lab::KeyPath& path) {
    return PlanText(text).without(path).text();
}

PlanText shipped(const std::string& name) {
    return PlanText(readFile(resourceDir() / "plans" / name));
}

const gui::Field& field(const std::string& label) {
    return *std::ranges::find(gui::planFields(), label, &gui::Field::label);
}

} // namespace

TEST_CASE("an edit replaces a value and nothing around it") {
    CHECK(with("a = 1  # why\nb = 2", {"a"}, "345") == "a = 345  # why\nb = 2");
    CHECK(with("a = 1\nb = 2", {"b"}, "true") == "a = 1\nb = true");
    CHECK(with("a = 1\r\nb = 2\r\n", {"a"}, "3") == "a = 3\r\nb = 2\r\n");
    CHECK(with("\xEF\xBB\xBF"
               "a = 1",
               {"a"}, "2") == "\xEF\xBB\xBF"
                              "a = 2");
    CHECK(with("t = { a = \"µ😀\", b = 2 } # µ", {"t", "b"}, "3") ==
          "t = { a = \"µ😀\", b = 3 } # µ");
    CHECK(with("[c]\nx.y = [\n 1,\n 2,\n] # l\n", {"c", "x", "y"}, "[3]") ==
          "[c]\nx.y = [3] # l\n");
    CHECK(with("a = '''x\ny''' # z\n", {"a"}, "1") == "a = 1 # z\n");
}

TEST_CASE("a new key goes where its table is written") {
    CHECK(with("[test]\na = 1 # one\n\n# next\n[capture]\n", {"test", "b"}, "2") ==
          "[test]\na = 1 # one\nb = 2\n\n# next\n[capture]\n");
    CHECK(with("[test]\n", {"name"}, "1") == "name = 1\n[test]\n");
    CHECK(with("t = { a = 1 }", {"t", "b"}, "2") == "t = { a = 1, b = 2 }");
    CHECK(with("t = { u.a = 1 }", {"t", "u", "b"}, "2") == "t = { u.a = 1, u.b = 2 }");
    CHECK(with("t = {}", {"t", "b"}, "2") == "t = { b = 2 }");
    CHECK(with("t = false", {"t", "b"}, "2") == "t = { b = 2 }");
    CHECK(with("[c.x]\ntest.a = 1\n", {"c", "x", "test", "b"}, "2") ==
          "[c.x]\ntest.a = 1\ntest.b = 2\n");
    CHECK(with("name = 1\n\n[test]\n", {"devices", "a b", "local"}, "true") ==
          "name = 1\n\n[devices.\"a b\"]\nlocal = true\n\n[test]\n");
    CHECK(with("[devices.a]\nx = 1\n\n[test]\n", {"devices", "b", "x"}, "2") ==
          "[devices.a]\nx = 1\n\n[devices.b]\nx = 2\n\n[test]\n");
    CHECK(with("[test]\n", {"configurations", "etf"}, "{}") == "[test]\n\n[configurations.etf]\n");
    CHECK(with("[tuning.a.etf]\nq = 1\n", {"tuning", "a", "eee"}, "false") ==
          "[tuning.a.etf]\nq = 1\n\n[tuning.a]\neee = false\n");
}

TEST_CASE("removing a key or a table keeps the comments") {
    CHECK(without("a = 1\nb = 2 # why\nc = 3", {"b"}) == "a = 1\n# why\nc = 3");
    CHECK(without("a = 1\nb = 2\nc = 3", {"b"}) == "a = 1\nc = 3");
    CHECK(without("t = { a = 1, u.b = \",\", c = 3 }", {"t", "u"}) == "t = { a = 1, c = 3 }");
    CHECK(without("t = { a = 1 }", {"t", "a"}) == "t = {}");
    CHECK(without("[d.'#'] # it\nx = 1\n[e]\n[[d.'#'.l]]\ny = 2\n[d.b]\n", {"d", "#"}) ==
          "# it\n[e]\n[d.b]\n");
    CHECK(without("a = 1", {"a", "b"}) == "a = 1");
}

TEST_CASE("whatever a user types stays one value") {
    const std::string typed = GENERATE("a\"\nb = 1", "back\\slash", "tab\t\x7F\x01", "µ # = [x]");
    const PlanText edited = PlanText("").with({"devices", typed, "ssh"}, lab::tomlString(typed));
    CHECK(edited.keys({"devices"}) == std::vector{typed});
    CHECK(edited.value({"devices", typed, "ssh"}) == typed);
    CHECK_THROWS_WITH(edited.device(typed), contains("must be a host for ssh"));
}

TEST_CASE("names, counts and comments need no new check, and all else does") {
    const PlanText plan = shipped("study-a.toml");
    const auto differs = [&](const PlanText& edited) {
        return edited.examinedPart() != plan.examinedPart();
    };
    CHECK_FALSE(differs(plan.with({"name"}, "'other'").with({"test", "count"}, "5")));
    CHECK_FALSE(differs(plan.with({"configurations", "normal", "test", "count"}, "5")));
    CHECK_FALSE(differs(PlanText("# more\n" + plan.text())));
    CHECK(differs(plan.with({"test", "priority"}, "2")));
    CHECK(differs(plan.with({"devices", "talker", "interface"}, "'eth1'")));
    CHECK(differs(plan.without({"capture"})));
    CHECK(differs(plan.without({"tuning", "talker", "phc2sys"})));
}

TEST_CASE("every field of the form reads back what it wrote, in each shipped plan") {
    const PlanText plan = shipped(
        GENERATE("study-a.toml", "loopback.toml", "margin-finder.toml", "etf-two-queues.toml"));
    std::vector<std::optional<std::string>> scopes{std::nullopt};
    std::ranges::copy(plan.keys({"configurations"}), std::back_inserter(scopes));
    for (const std::optional<std::string>& configuration : scopes) {
        for (const gui::Field& each : gui::planFields()) {
            const gui::PlanScope scope(plan, configuration);
            const gui::FieldState state = scope.read(each);
            if (!state.applies || state.beyondForm) {
                continue;
            }
            const bool tick =
                each.kind == gui::Field::Kind::flag || each.kind == gui::Field::Kind::table;
            const QString value = !tick ? "7" : state.value == "true" ? "false" : "true";
            const PlanText edited = scope.write(each, value);
            CAPTURE(each.label, configuration.value_or(""), edited.text());
            const QString read = gui::PlanScope(edited, configuration).read(each).value;
            CHECK((read.isEmpty() ? "false" : read.toStdString()) == value.toStdString());
            CHECK(std::ranges::count(edited.text(), '#') == std::ranges::count(plan.text(), '#'));
        }
    }
}

TEST_CASE("a configuration's tuning changes that configuration alone") {
    PlanText plan = shipped("study-a.toml");
    plan = gui::PlanScope(plan, {}).write(field("etf"), "true");
    plan = gui::PlanScope(plan, "normal").write(field("Offload"), "true");
    plan = gui::PlanScope(plan, "normal").write(field("phc2sys"), "false");
    const lab::Plan parsed = lab::parsePlan(plan.text(), "");
    const lab::Tuning& normal = parsed.cells.at(1).tuningOf("talker");
    CHECK(normal.queues.at(0).queue == 0);
    CHECK(std::get<lab::Etf>(normal.queues.at(0).settings).delta == 150'000);
    CHECK(std::get<lab::Etf>(normal.queues.at(0).settings).offload);
    CHECK_FALSE(normal.phc2sys);
    CHECK(parsed.cells.at(0).tuningOf("talker").phc2sys);
    CHECK_FALSE(plan.value({"tuning", "talker", "etf", "offload"}));
}

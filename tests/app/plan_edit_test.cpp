#include "app/gui/lab/plan/field_edits.h"
#include "app/gui/shared/window_words.h"
#include "core/lab/plan/plan_edit.h"
#include "core/workbench/locations.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include <set>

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

gui::Field fieldNamed(const PlanText& plan, const gui::FormScope& scope, const QString& name) {
    const std::vector<gui::Field> all = gui::fieldsOf(plan, scope);
    const auto found = std::ranges::find(all, name, &gui::Field::name);
    REQUIRE(found != all.end());
    return *found;
}

PlanText typedInto(PlanText plan, const gui::FormScope& scope,
                   const std::vector<std::pair<QString, QString>>& entries) {
    for (const auto& [name, value] : entries) {
        plan = gui::edited(plan, scope, fieldNamed(plan, scope, name), value);
    }
    return plan;
}

PlanText begun() {
    return PlanText(
        "name = 'x'\ndevices.a = { local = true, interface = 'eth0' }\n[test]\nkind = 'periodic'\n"
        "sender = 'a'\nperiod = '1ms'\ncount = 5\naddress = '192.0.2.2:9'\n");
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
    using enum lab::PlanKey::Control;
    const PlanText plan =
        shipped(GENERATE("study-a.toml", "study-b.toml", "three-classes.toml", "my-program.toml"));
    const std::vector<std::string> names = plan.keys({"configurations"});
    for (const gui::FormScope& scope :
         {gui::FormScope(), {names.empty() ? std::nullopt : std::optional(names[0])}}) {
        for (const gui::Field& each : gui::fieldsOf(plan, scope)) {
            const auto control = each.key->control;
            if (control == tables) {
                continue;
            }
            const bool tick = control == flag || control == table || control == setting;
            const QString value = control == pairs       ? "x=7"
                                  : !tick                ? "7"
                                  : each.value == "true" ? "false"
                                                         : "true";
            const PlanText edited = gui::edited(plan, scope, each, value);
            CAPTURE(each.name.toStdString(), scope.configuration.value_or(""), edited.text());
            const QString read = fieldNamed(edited, scope, each.name).value;
            CHECK((read.isEmpty() ? "false" : read.toStdString()) == value.toStdString());
            CHECK(std::ranges::count(edited.text(), '#') == std::ranges::count(plan.text(), '#'));
        }
    }
}

TEST_CASE("the form has a field for every key that a plan can have") {
    using enum lab::PlanKey::Control;
    std::set<std::string> offered;
    const gui::FormScope scope{.load = "busy"};
    for (const char* kind : {"periodic", "round-trip", "observe"}) {
        PlanText plan = typedInto(begun().without({"test", "sender"}).with({"loads", "busy"}, "{}"),
                                  {}, {{"Kind", kind}});
        plan = plan.with({"test", kind == std::string("observe") ? "device"
                                  : kind[0] == 'r'               ? "client"
                                                                 : "sender"},
                         "'a'");
        for (const gui::Field& each : gui::fieldsOf(plan, scope)) {
            const bool opens = each.key->control == table || each.key->control == tables;
            PlanText opened = opens ? gui::edited(plan, scope, each, "true") : plan;
            opened = each.name == "Capture"
                         ? typedInto(opened, scope, {{"Capture: Method", "live"}})
                         : opened;
            for (const gui::Field& inner :
                 opens ? gui::fieldsOf(opened, scope) : std::vector{each}) {
                offered.insert(inner.key->path);
            }
        }
    }
    for (const lab::PlanKey& key : lab::planKeys()) {
        CAPTURE(key.path);
        // Devices have a dialog, and the holders are chosen from lists.
        CHECK((offered.contains(key.path) || key.table() == "devices" || key.control == holder));
    }
}

TEST_CASE("a configuration's tuning changes that configuration alone") {
    PlanText plan = typedInto(shipped("study-a.toml"), {}, {{"etf", ""}});
    plan = typedInto(plan, {"normal"}, {{"etf 1: Offload", "true"}, {"phc2sys", "false"}});
    const lab::Plan parsed = lab::parsePlan(plan.text(), "");
    const lab::Tuning& normal = parsed.cells.at(1).tuningOf("talker");
    CHECK(normal.queues.at(0).queue == 0);
    CHECK(std::get<lab::Etf>(normal.queues.at(0).settings).delta == 150'000);
    CHECK(std::get<lab::Etf>(normal.queues.at(0).settings).offload);
    CHECK_FALSE(normal.phc2sys);
    CHECK(parsed.cells.at(0).tuningOf("talker").phc2sys);
    CHECK_FALSE(plan.value({"tuning", "talker", "etf", "offload"}));
}

TEST_CASE("ticking launch time puts the frames on etf's queue, and changes no more than etf "
          "between runs") {
    PlanText plan =
        begun().with({"configurations", "etf"}, "{}").with({"configurations", "normal"}, "{}");
    plan = typedInto(plan, {"etf"}, {{"Launch time", "true"}});
    const lab::Plan parsed = lab::parsePlan(plan.text(), "");
    for (const lab::Cell& cell : parsed.cells) {
        const lab::RootQdisc& root = cell.tuningOf("a").root.value();
        const auto ofStream = static_cast<std::size_t>(
            root.classOfPriority.at(static_cast<std::size_t>(cell.streams[0].priority)));
        CHECK(root.queuesOfClass.at(ofStream).first ==
              parsed.cells[0].tuningOf("a").queues.at(0).queue);
        CHECK(cell.streams[0].fifo == 80);
    }
    CHECK(parsed.cells[1].tuningOf("a").queues.empty());
    CHECK_FALSE(parsed.cells[1].streams[0].margin);

    plan = typedInto(plan, {"etf"}, {{"Launch time", "false"}});
    CHECK(lab::parsePlan(plan.text(), "").cells[0].tuningOf("a").queues.empty());
}

TEST_CASE("lists, pairs and commands are taken as people type them") {
    const PlanText plan = typedInto(begun(), {},
                                    {{"Periods", "500 us,1 ms"},
                                     {"mqprio", "true"},
                                     {"taprio", "true"},
                                     {"taprio: Map", "2 2 1 0"},
                                     {"taprio: Gate entry", ""},
                                     {"taprio: Gate entry 3: For", "50us"},
                                     {"taprio: Gate entry 1", ""},
                                     {"Offloads", "gro off, tso = off"},
                                     {"Limits", "true"},
                                     {"Limits: Require", "max <= 5 us; lost<=0"}});
    const lab::Plan parsed = lab::parsePlan(plan.text(), "");
    CHECK(parsed.cells.at(0).streams[0].periodNs == 500'000);
    CHECK(parsed.cells.at(1).limits.at(0).text == "max <= 5 us");
    CHECK(parsed.cells[0].tuningOf("a").root.value().kind == "taprio");
    CHECK(plan.items({"tuning", "a", "taprio", "schedule"}).at(1) ==
          R"({ open = [0], for = "50us" })");
    CHECK(plan.written({"tuning", "a", "offloads"}) == "{ gro = false, tso = false }");

    const QString command = R"(./loop --name "cell 7")";
    const PlanText observing = typedInto(begun(), {}, {{"Kind", "observe"}, {"Program", command}});
    CHECK(lab::parsePlan(observing.text(), "").cells.at(0).observe->program ==
          std::vector<std::string>{"./loop", "--name", "cell 7"});
    CHECK(fieldNamed(observing, {}, "Program").value == command);
}

TEST_CASE("one of a list of tables is changed, however the list is written") {
    CHECK(PlanText("l = [\n { a = 1 }, # one\n { a = 2 },\n]")
              .withItem({"l"}, 0, "{ a = 3 }")
              .text() == "l = [\n { a = 3 }, # one\n { a = 2 },\n]");
    const PlanText headers("[[t.l]]\na = 1\n[[t.l]]\na = [2]\n");
    CHECK(headers.withItem({"t", "l"}, 2, "{ a = 3 }").items({"t", "l"}) ==
          std::vector<std::string>{"{ a = 1 }", "{ a = [2] }", "{ a = 3 }"});
}

TEST_CASE("the window names the form's fields where a message has a plan's keys") {
    const auto worded = [](const char* message, const std::vector<std::string>& keys = {}) {
        return gui::inFormWords(message, keys).toStdString();
    };
    CHECK(worded("Or set offload = false.") == "Or set “Offload” = off.");
    CHECK(worded(R"(Add phc2sys = { steer = "nic" }.)") == "Add “phc2sys” with “Steer” = nic.");
    CHECK(worded("A higher priority (fifo).", {"fifo"}) == "A higher priority (“FIFO priority”).");
    CHECK(worded("Its x = 3, and [none].") == "Its x = 3, and [none].");
}

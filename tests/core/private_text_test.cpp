#include "core/lab/plan/plan.h"
#include "core/measure/setup_comparison.h"
#include "core/model/private_text.h"
#include "core/store/format_1/commands.h"
#include "core/store/format_1/setup.h"
#include "core/tables/setup.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

Run stored(KeyValues setup) {
    Run run{.measurements = {{}}};
    format_1::withholdOlderText(setup, run.notices);
    format_1::takeSetup(std::move(setup), run);
    return run;
}

std::size_t differences(const Run& before, const Run& after) {
    const std::size_t rows =
        setupDifferences(std::array{Picked{before}, Picked{after}}).rows.size();
    CHECK(settingsChanged(before, after).size() == rows);
    return rows;
}

} // namespace

TEST_CASE("of the kernel's command line, only what bears on timing is kept") {
    CHECK(
        timingParameters("root=/dev/sda1 isolcpus=2,3 ip=a:b  rcu-nocbs=2 intel_idle.max_cstate=0 "
                         "x=\"a idle=b\" nohz.key=c threadirqs -- quiet") ==
        "isolcpus=2,3 rcu-nocbs=2 intel_idle.max_cstate=0 threadirqs");
    CHECK(timingParameters("quiet console=\"a key=b") == "quiet");
    CHECK(timingParameters(timingParameters("ro")) == timingParameters("ro"));
}

TEST_CASE("many passwords fit a command's digest, and the plan's fingerprint tells no more") {
    const auto login = [](int pin) { return "login " + std::to_string(pin); };
    int other = 1'000'001;
    while (other < 9'999'999 && commandRecord(login(other)) != commandRecord(login(1'000'000))) {
        ++other;
    }
    const auto fingerprint = [&](int pin) {
        const std::string plan =
            "name = 'a'\ndevices.here.local = true\n"
            "test = { kind = 'wakeup', sender = 'here', period = '1ms', count = 5 }\n"
            "tuning.here.commands = { run = '" +
            login(pin) + "', undo = 'un" + login(pin) + " now' }";
        return lab::parsePlan(plan, "plan").cells.at(0).fingerprint;
    };
    CHECK(fingerprint(other) == fingerprint(1'000'000));
    CHECK(fingerprint(1'000'001) != fingerprint(1'000'000));
}

TEST_CASE("an older run's commands compare with a newer run's digests") {
    const Run older = stored({{"a.command.1", "mtu 1400"},
                              {"a.command.1.after", "mtu 1400"},
                              {"a.command.2", "login --password (hidden)"},
                              {"a.kernel_command_line", "root=x quiet"}});
    const auto newer = [](const char* first, bool withText) {
        return stored({{"a.command.1", commandRecord(first, withText)},
                       {"a.command.1.run", commandRecord("set it")},
                       {"a.command.2", commandRecord("login --password x")},
                       {"a.kernel_command_line", "quiet"}});
    };
    CHECK(older.settings.value("a.command", "1").value() == commandRecord("mtu 1400"));
    CHECK(stored({{"a.command.1", commandRecord("mtu 1400")}, {"a.command.2", "not kept"}})
              .settings ==
          Settings{{"a.command", "1", commandRecord("mtu 1400")}, {"a.command", "2", "not kept"}});
    CHECK_THAT(newer("mtu 1400", true).settings.value("a.command", "1").value(),
               contains("mtu 1400"));
    CHECK(differences(older, newer("mtu 1400", false)) == 0);
    CHECK(differences(older, newer("mtu 1400", true)) == 0);
    CHECK(differences(older, newer("mtu 1500", false)) == 1);
    CHECK(differences(stored({{"a.kernel_command_line", "quiet"}}), newer("", false)) == 3);
}

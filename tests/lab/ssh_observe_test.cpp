#include "tests/lab/support/ssh_lab.h"
#include "tests/support/catch.h"
#include "tests/support/workspace_file.h"

#include <csignal>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

struct ObservedOverSsh : SshLab {
    std::string loopOn(const std::string& host) const {
        return file("plan.toml",
                    "name = 'mine'\norigin = 'emulated'\n"
                    "devices.talker = { ssh = '" +
                        host +
                        "', interface = 'v0', lease = '8s' }\n"
                        "trace = {}\ntuning.talker.cpu_latency = '0us'\n"
                        "[test]\nkind = 'observe'\ndevice = 'talker'\nfilter = 'udp'\n"
                        "period = '20ms'\ntrigger = '300ms'\nfifo = 50\ncpu = 1\n"
                        "program = ['control-loop', 'run', '192.0.2.2', '30000', '20000', 'none']");
    }
    void checkLeftAsFound() const {
        waitUntil([&] {
            return state() == before && on("talker", "pidof control-loop || true").empty();
        });
        CHECK(json({"show", "1"})["frames"] > 0);
        CHECK(integrityOf(workspace()) == "ok|");
    }

    std::string before = state();
};

} // namespace

TEST_CASE_METHOD(ObservedOverSsh,
                 "over ssh, a program that another task holds up is traced on every CPU") {
    const auto takt = start(loopOn("talker"));
    waitUntil([&] { return json({"show", "1"})["frames"] > 150; });
    // This guest runs in real time, so a busy host adds spikes of its own, and may hide ours.
    const auto planted = [&] {
        const Json run = json({"show", "1"});
        for (const Json& each : run["spikes"]) {
            if (!each["culprits"].empty() && each["culprits"][0]["name"] == "planner") {
                return each;
            }
        }
        return Json();
    };
    waitUntil([&] {
        on("talker", "taskset -c 0 timeout 1.5 taskset -c 1 chrt -f 90 control-loop spin; sleep 2");
        return !planted().is_null();
    });
    takt->signal(SIGINT);
    CHECK(takt->finish().status == 0);
    checkLeftAsFound();
    const Json spike = planted();
    REQUIRE_FALSE(spike.is_null());
    CHECK(spike["cpu"] == 1);
    CHECK_FALSE(spike["other_cpus"].at(0)["slices"].empty());
}

TEST_CASE_METHOD(ObservedOverSsh,
                 "after a cut link the program is ended, and its cycles are kept") {
    const auto takt = start(loopOn("talker-cuttable"));
    const Meddling cut("cut-link", "mend-link");
    const Finished finished = takt->finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("stopped answering"));
    checkLeftAsFound();
    CHECK(json({"show", "1"})["state"] == "partial");
}

TEST_CASE_METHOD(ObservedOverSsh,
                 "after a killed workbench the program is ended, and its run can be measured") {
    const auto takt = start(loopOn("talker"));
    waitUntil([&] { return json({"show", "1"})["frames"] > 100; });
    takt->signal(SIGKILL);
    takt->exitStatus();
    checkLeftAsFound();
    json({"refresh"});
    CHECK(json({"show", "1"})["measurements"].at(0)["period_ns"] == 20'000'000);
}

TEST_CASE_METHOD(ObservedOverSsh, "without tracefs the program is not started") {
    const Meddling gone("umount /sys/kernel/tracing",
                        "mount -t tracefs tracefs /sys/kernel/tracing");
    CHECK_THAT(refusal(loopOn("talker")),
               contains("mount -t tracefs") && contains("take [trace] out"));
    CHECK(json({"list"})["runs"].empty());
}

#include "tests/lab/support/ssh_lab.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;
using Json = nlohmann::json;

TEST_CASE_METHOD(SshLab, "a spike's timeline names the task of higher priority that caused it") {
    const std::string before = state();
    const auto takt =
        start(plan("count = 30000\nfifo = 50\ncpu = 1\n" + std::string(launchTime) +
                   tuning({mqprio, etf}) + "\n[trace]\nthreshold = '300ms'\nkeep = 2"));
    // A script's name is that of its task. It spins for a second by the wall clock.
    on("talker",
       R"(printf '%s\n' '#!/bin/sh' 'read -r up idle < /proc/uptime; end=$((${up%.*} + 2))' \
            'while [ "${up%.*}" -lt $end ]; do read -r up idle < /proc/uptime; done' > /tmp/hog
        chmod +x /tmp/hog; taskset -c 1 chrt -f 90 /tmp/hog; rm /tmp/hog)");
    // A busy host adds spikes of its own, which may have no culprit.
    const auto isHogs = [](const Json& spike) {
        return !spike["culprits"].empty() && spike["culprits"][0]["name"] == "hog";
    };
    waitUntil([&] { return std::ranges::any_of(json({"show", "1"})["spikes"], isHogs); });
    takt->signal(SIGINT);
    CHECK(takt->finish().status == 0);
    CHECK(state() == before);

    const Json made = json({"show", "1"});
    CHECK(made["spikes"].size() <= 2);
    const Json spike = *std::ranges::find_if(made["spikes"], isHogs);
    CHECK(spike["cpu"] == 1);
    CHECK(spike["other_cpus"].at(0)["cpu"] == 0);
    CHECK_THAT(spike["words"], contains("On CPU 1 of talker, the task hog (priority 90) took"));
    CHECK_THAT(made["trust"].dump(), contains("on, which adds latency"));
    json({"plot", "1", "--kind", "spike", "--frame", spike["frame"].dump(), "-o", path("s.svg")});
    CHECK_THAT(readFile(path("s.svg")), contains("hog, ") && contains("tracing was on"));
    json({"plot", "1", "--kind", "counters", "-o", path("c.svg")});
    CHECK_THAT(readFile(path("c.svg")),
               contains("talker: qdisc") && contains("listener: softirqs"));
}

TEST_CASE_METHOD(SshLab, "a device without tracefs is told so before the run") {
    const Meddling gone("umount /sys/kernel/tracing",
                        "mount -t tracefs tracefs /sys/kernel/tracing");
    CHECK_THAT(refusal(plan("[trace]\nthreshold = '1ms'")), contains("mount -t tracefs"));
    CHECK(json({"list"})["runs"].empty());
}

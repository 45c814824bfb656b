// What the lab reads from a device, without a device.
#include "core/lab/device/guard_messages.h"
#include "core/lab/device/proc_files.h"
#include "core/lab/run/frame_receiver.h"
#include "core/lab/tuning/ethtool.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;
using namespace takt::lab;

namespace {

std::string sample(const char* name) {
    return test::readFile(test::sourceDir() / "tests/fuzz/inputs" / name);
}

} // namespace

TEST_CASE("a guard's greeting and replies are read, and an unfinished reply waits") {
    std::string output = sample("guard/over-ssh");
    const std::size_t start = output.find('\n') + 1;
    const Greeting greeting = parseGreeting(output.substr(0, start));
    CHECK(greeting.machine == "aarch64");
    CHECK_FALSE(greeting.root);
    CHECK(greeting.fifoLimit > 99);
    CHECK(greeting.serverAddress == "192.0.2.2");
    CHECK(parseGreeting("x86_64 0 x").fifoLimit == 0);

    output = output.substr(start, output.size() - start - 1);
    std::map<RequestId, News> news;
    CHECK(takeGuardReplies(output, news));
    CHECK(news[RequestId{1}] == News{"6.1.0\n", "", 0});
    CHECK(news[RequestId{2}] == News{"", "no such file\n", {}});
    CHECK(takeGuardReplies(output += '\0', news));
    CHECK(news[RequestId{2}].status == 127);
    CHECK_FALSE(takeGuardReplies(output += "Broadcast message from root", news));
}

TEST_CASE("ethtool's settings are read as it would set them") {
    const std::string shown = sample("replies/ethtool-settings.txt");
    CHECK(readChannels(shown, "combined") == "4");
    CHECK_FALSE(readChannels(shown, "rx"));
    CHECK(readCoalescing(shown, "adaptive-tx") == "off");
    CHECK(readOffload(shown, "gro") == "on");
    CHECK(readEee(shown, "eee") == "on");
}

TEST_CASE("a link is put back as it was, and never told to advertise nothing") {
    const auto undo = [](const std::string& shown) {
        return shellText(parseLinkSettings(shown).arguments().value_or(Words{"unknown"}));
    };
    CHECK(undo(sample("replies/ethtool-link.txt")) ==
          "autoneg on advertise 1000baseT/Full off 100baseT/Full on 100baseT/Half off");
    CHECK(undo("Supported link modes: 1000baseT/Full\nAdvertised link modes: Not "
               "reported\nAuto-negotiation: on") == "autoneg on");
    CHECK(undo("Speed: 10Mb/s\nDuplex: Half") == "autoneg off speed 10 duplex half");
    CHECK(undo("Speed: Unknown!") == "unknown");
}

TEST_CASE("interrupts, cgroups, busy CPUs and tcpdump's totals are read") {
    const Interrupt first = parseInterrupts(sample("replies/interrupts.txt")).at(0);
    CHECK(first.number + " " + first.name == "24 eth0-TxRx-0");
    CHECK(parseAffinities("24/smp_affinity_list:0-1").at(0).cpus == "0-1");
    const std::vector<Hierarchy> mounts = parseCpusetMounts(
        "cgroup /a cgroup rw,memory 0 0\ncgroup /b cgroup rw,cpuset 0 0\nnone /c cgroup2 rw 0 0");
    REQUIRE(mounts.size() == 2);
    CHECK(mounts[0].path == "/b");
    CHECK(mounts[1].unified);
    CHECK(busyShares("cpu 10 0 10 80 0 0 0 0", "cpu 60 0 35 105 0 0 0 0") == "CPUs busy 75 %");
    CHECK(busyShares("cpu 0 0 0 0 9 0 0 0", "cpu 99 0 0 0 0 0 0 0") == "CPUs busy 100 %");
    CHECK(framesPassedToTcpdump(sample("replies/tcpdump.txt"), false) == 100);
    CHECK_FALSE(framesPassedToTcpdump("tcpdump: eth9: No such device", false));
}

TEST_CASE("a line of only a form feed is not taken for a qdisc") {
    CHECK(QdiscTree("\f\nqdisc noqueue 0: root refcnt 2\n").text() == "noqueue");
}

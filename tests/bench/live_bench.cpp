// A live capture that is stored and plotted, beside tcpdump -w, on a veth pair of its own.

#include "tests/app/window.h"
#include "tests/bench/inputs.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

#include <fmt/core.h>

#include <csignal>
#include <future>
#include <sched.h>

using namespace takt;
using namespace takt::test;

TEST_CASE("live capture beside tcpdump", "[live]") {
    // In a user namespace, tcpdump fails to drop its rights.
    SKIP_UNLESS((unshare(CLONE_NEWNET) == 0), "this needs root");
    makeVethPair();
    Window window;
    gui::FigureView view("Plot");
    view.show();
    int plots = 0;
    QObject::connect(&view, &gui::FigureView::changed, [&] { ++plots; });
    for (const std::int64_t rate : {10'000, 100'000}) {
        const std::int64_t count = rate * std::max<std::int64_t>(1, usualFrames() / 1'080'000);
        const auto send = [&] {
            return secondsFor([&] {
                runSend({"--interface=v0", "--ethernet=02:00:00:00:00:02",
                         fmt::format("--period={}Hz", rate), fmt::format("--count={}", count)});
            });
        };
        Background tcpdump(
            {"tcpdump", "-Z", "root", "-i", "v1", "-w", window.folder / "live.pcap"});
        waitUntil([&] { return tcpdump.errorsSoFar().find("listening on") != std::string::npos; });
        send();
        tcpdump.signal(SIGINT);
        const std::string said = tcpdump.finish().err;
        const std::size_t end = said.find(" packets dropped by kernel");
        const std::size_t start = said.rfind('\n', end) + 1;

        std::stop_source stop;
        std::atomic<bool> listening = false;
        const lab::Listener listener{.onLive = [&](const lab::Live& live) {
            listening = true;
            if (!live.samples.empty()) {
                QMetaObject::invokeMethod(&view, [&view, live] {
                    view.showSeries({{{live.recent}, live.samples[0]}}, {.kind = FigureKind::time});
                });
            }
        }};
        auto watch = std::async(std::launch::async, [&] {
            return window.workbench.watch(
                {.interface = "v1", .measuring = {.periodNs = 1e9 / static_cast<double>(rate)}}, {},
                listener, Progress(stop.get_token()));
        });
        Window::waitUntil([&] { return listening.load(); });
        auto sending = std::async(std::launch::async, send);
        plots = 0;
        Window::waitUntil(
            [&] { return sending.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        stop.request_stop();
        const Run run = watch.get();
        fmt::print("{} frames at {:.0f} a second: {} stored, {} dropped, {} plots; tcpdump -w: {} "
                   "dropped\n",
                   count, static_cast<double>(count) / sending.get(),
                   run.measurements.at(0).summary.frames.value(),
                   run.provenance.captureDrops.value(), plots, said.substr(start, end - start));
    }
}

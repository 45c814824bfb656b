#include "core/import/recording.h"
#include "core/lab/device/link_state.h"
#include "core/lab/device/proc_files.h"
#include "core/lab/load/iperf.h"
#include "core/lab/run/frame_receiver.h"
#include "core/lab/tuning/clock_sync.h"
#include "core/lab/tuning/ethtool.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/model/units.h"
#include "tests/fuzz/targets.h"

namespace takt::fuzz {
namespace {

void readTimeAndTraffic(const std::string& text) {
    const lab::QdiscTree tree(text);
    tree.text();
    tree.obstacle({.priority = 3, .margin = 500'000});
    tree.obstacle({.priority = 3});

    lab::SyncLog log(1000);
    log.record(std::make_shared<GrowingTrack>(TrackInfo{.columns = {"time", "offset", "state"}}));
    log.add(text, nanosPerSecond);

    for (const std::string& line : lab::linesOf(text)) {
        if (const auto interval = lab::parseIperfInterval(line)) {
            expect(interval->bitsPerSecond < 1e18, "a rate fits a track");
        }
    }
    expect(lab::framesPassedToTcpdump(text, false).value_or(0) >= 0, "no count is negative");
}

void readEthtool(const std::string& text) {
    for (const auto& value :
         {lab::readChannels(text, "combined"), lab::readCoalescing(text, "rx-usecs"),
          lab::readCoalescing(text, "adaptive-tx"), lab::readOffload(text, "gro"),
          lab::readEee(text, "eee")}) {
        expect(!value || lab::wordsOf(*value) == lab::Words{*value}, "a setting is one word");
    }
    for (const std::string& word :
         lab::parseLinkSettings(text).arguments().value_or(lab::Words())) {
        expect(!word.empty(), "an undo step has no empty word");
    }
}

void readProcFiles(const std::string& text) {
    // These numbers go into paths that root writes to.
    for (const lab::Interrupt& irq : lab::parseInterrupts(text)) {
        expect(wholeNumber(irq.number) >= 0, "an interrupt has a number");
    }
    for (const lab::Affinity& affinity : lab::parseAffinities(text)) {
        expect(wholeNumber(affinity.irq) >= 0, "an affinity is of a numbered interrupt");
    }
    lab::parseCpuList(text.substr(0, 32));
    lab::parseCpusetMounts(text);
    for (const lab::LinkState::Address& address : lab::LinkState::parse(text).addresses) {
        lab::inSubnet("192.0.2.1", address.subnet);
    }
    const std::size_t later = text.rfind("\ncpu ") + 1;
    lab::busyShares(text.substr(0, later), text.substr(later));
}

} // namespace

/// What a device's programs print, and its kernel's files.
void replies(std::string_view input) {
    const std::string text(input);
    readTimeAndTraffic(text);
    readEthtool(text);
    readProcFiles(text);
    lab::wordAfter(text, "dev");
    parseKeyValues(text);
}

/// A line of greeting, and then the guard's replies.
void guard(std::string_view input) {
    const std::size_t start = input.find('\n') + 1;
    lab::parseGreeting(std::string(input.substr(0, start)));
    const auto heard = [&](std::size_t atOnce) {
        std::map<lab::RequestId, lab::News> news;
        std::string output;
        bool sound = true;
        for (std::size_t at = start; sound && at < input.size(); at += atOnce) {
            output += input.substr(at, atOnce);
            sound = lab::takeGuardReplies(output, news);
        }
        return std::pair(sound, news);
    };
    expect(heard(input.size()) == heard(1 + input.size() % 7), "replies may come in any pieces");
}

} // namespace takt::fuzz

#include "core/lab/load/iperf.h"

#include "core/import/recording_import.h"
#include "core/lab/load/load_process.h"
#include "core/model/text.h"
#include "core/model/tracks/growing_track.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <regex>

namespace takt::lab {
namespace {

constexpr std::chrono::seconds longestStart(20);
constexpr double enoughOfTheRate = 0.9;
constexpr std::size_t longestLine = 255;

double numberOf(const std::ssub_match& digits) {
    const std::string text = digits;
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

class Iperf final : public Load {
public:
    Iperf(Bench& bench, IperfPlan plan, std::string key)
        : bench_(bench), plan_(std::move(plan)), key_(std::move(key)),
          version_(wordAfter(bench.device(plan_.from).attempt({"iperf3", "--version"}).out, "iperf")
                       .value_or("unknown")),
          receiver_(bench.device(plan_.to), iperfReceiver(plan_)) {}

    void poll() override {
        // First, because when it fails the receiver ends too, and knows less about why.
        if (sender_) {
            sender_->poll();
        }
        for (const std::string& line : receiver_.poll()) {
            if (!sender_ && line.starts_with("Server listening")) {
                sender_.emplace(bench_.device(plan_.from), iperfSender(plan_));
            } else if (const std::optional<IperfInterval> interval = parseIperfInterval(line)) {
                take(*interval);
            }
        }
        if (!running() && receiver_.age() > longestStart) {
            receiver_.device().fail(fmt::format(
                "none of iperf3's traffic from {} has arrived after {} s. Check the route to {}, "
                "and any firewall on port {}.",
                plan_.from, longestStart.count(), plan_.address, plan_.port));
        }
    }

    bool running() const override { return flowing_; }

    void begin(RunData& data) override {
        data.run.settings(key_, "").before =
            fmt::format("{} from {} to {}, {}", plan_.tcp ? "TCP" : "UDP", plan_.from, plan_.to,
                        plan_.bitsPerSecond
                            ? formatBitRate(static_cast<double>(*plan_.bitsPerSecond)) + " asked"
                            : "at no set rate");
        data.run.settings.set(key_, "version", version_);
        track_ = std::make_shared<GrowingTrack>(TrackInfo{
            .name = key_, .clock = "workbench", .columns = {"time", "bits_per_second", "lost"}});
        data.tracks.push_back(track_);
    }

    void end(Run& run) override {
        poll();
        // A run that is shorter than an interval has only the one before it to go by.
        const IperfInterval& sum = during_.seconds > 0 ? during_ : latest_;
        const double rate = during_.seconds > 0 ? bits_ / during_.seconds : latest_.bitsPerSecond;
        const std::string achieved = formatBitRate(std::round(rate / 1000) * 1000);
        run.settings.setIncidental(key_, "achieved", achieved);
        run.settings.setIncidental(key_, "achieved_bit_s", std::to_string(std::llround(rate)));
        if (sum.datagrams) {
            run.settings.setIncidental(key_, "lost",
                                       fmt::format("{} of {}", formatCount(sum.lost.value_or(0)),
                                                   formatCount(*sum.datagrams, "datagram")));
        }
        const std::string title = fmt::format("The load from {} to {}", plan_.from, plan_.to);
        if (stalled_ > during_.seconds / 2) {
            worsen(run, RunState::failed, "load_failed",
                   title + " stopped arriving for most of the run.");
        } else if (stalled_ > 0) {
            run.notices.push_back(
                note("load_faltered",
                     fmt::format("{} stopped arriving for {:.1f} s.", title, stalled_)));
        } else if (const auto asked = static_cast<double>(plan_.bitsPerSecond.value_or(0));
                   rate < enoughOfTheRate * asked) {
            run.notices.push_back(note(
                "load_faltered",
                fmt::format(
                    "{} reached {} of the {} asked for. Something shapes it, or cannot keep up.",
                    title, achieved, formatBitRate(asked))));
        }
    }

private:
    void take(const IperfInterval& interval) {
        latest_ = interval;
        flowing_ = flowing_ || interval.bitsPerSecond > 0;
        if (!track_) {
            return;
        }
        track_->append(
            {timeNow(), std::llround(interval.bitsPerSecond), interval.lost.value_or(missing)});
        during_.seconds += interval.seconds;
        bits_ += interval.bitsPerSecond * interval.seconds;
        stalled_ += interval.bitsPerSecond > 0 ? 0 : interval.seconds;
        if (interval.datagrams) {
            during_.lost = during_.lost.value_or(0) + *interval.lost;
            during_.datagrams = during_.datagrams.value_or(0) + *interval.datagrams;
        }
    }

    Bench& bench_;
    IperfPlan plan_;
    std::string key_;
    std::string version_;
    LoadProcess receiver_;
    std::optional<LoadProcess> sender_;
    std::shared_ptr<GrowingTrack> track_;
    bool flowing_ = false;
    IperfInterval latest_;
    IperfInterval during_;
    double bits_ = 0;
    double stalled_ = 0;
};

} // namespace

Words iperfSender(const IperfPlan& plan) {
    // Before 3.18 it sends in bursts, by default at exactly 1 ms, and so at one phase of the cycle.
    Words words =
        wordsOf("iperf3 --time 0 --interval 0 --connect-timeout 10000 --pacing-timer 97") +
        Words{"--client", plan.address, "--port", std::to_string(plan.port)};
    if (!plan.tcp) {
        words.emplace_back("--udp");
    }
    for (const auto& [option, value] :
         {std::pair("--bitrate", plan.bitsPerSecond), std::pair("--length", plan.payloadBytes),
          std::pair("--tos", plan.dscp ? std::optional(*plan.dscp * 4) : std::nullopt)}) {
        words = value ? words + Words{option, std::to_string(*value)} : words;
    }
    return words;
}

Words iperfReceiver(const IperfPlan& plan) {
    // As text, because its JSON comes only at the end.
    return wordsOf("iperf3 --server --one-off --format k --interval 0.5 --forceflush") +
           Words{"--bind", plan.address, "--port", std::to_string(plan.port)};
}

std::optional<IperfInterval> parseIperfInterval(const std::string& line) {
    static const std::regex shape(
        R"(\[ *\d+\] +([\d.]{1,12})-([\d.]{1,12}) +sec .* ([\d.]{1,12}) Kbits/sec(?: +[\d.]+ ms +(-?\d{1,12})/(\d{1,12}) .*\))? *)");
    std::smatch parts;
    if (line.size() > longestLine || !std::regex_match(line, parts, shape)) {
        return std::nullopt;
    }
    return IperfInterval{numberOf(parts[2]) - numberOf(parts[1]), numberOf(parts[3]) * 1000,
                         wholeNumber(parts[4].str()), wholeNumber(parts[5].str())};
}

std::unique_ptr<Load> startIperf(Bench& bench, const IperfPlan& plan, const std::string& key) {
    return std::make_unique<Iperf>(bench, plan, key);
}

} // namespace takt::lab

#include "core/lab/run/probe_traffic.h"

#include "core/import/recording_import.h"
#include "core/import/spikes/spike_records.h"
#include "core/lab/run/probe_arguments.h"
#include "core/lab/run/recent.h"
#include "core/lab/run/review.h"
#include "core/lab/run/tracing.h"
#include "core/measure/streams/stream_tracks.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace takt::lab {
namespace {

std::string ownBootId() {
    std::string id;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
    return id;
}

/// One receiver takes all of a device's raw streams, or all of those to one UDP address.
bool shareReceiver(const StreamPlan& a, const StreamPlan& b) {
    return a.receiver == b.receiver && a.ethernet == b.ethernet &&
           (a.ethernet || a.address == b.address);
}

} // namespace

ProbeTraffic::ProbeTraffic(Bench& bench, const Cell& cell, Setup& setup, RunData& data)
    : bench_(bench), cell_(cell), setup_(setup), data_(data), echoes_(bench, cell, setup),
      spikes_(cell, data) {
    if (cell.kind.isOneWay()) {
        startReceivers();
    }
    for (const StreamPlan& stream : cell.streams) {
        Device& device = bench.device(stream.sender);
        Words arguments = senderArguments(cell, stream, device.plan());
        if (cell.trace) {
            traceLayoutOf(device);
            arguments =
                arguments + Words{"--trace",       traceFolder(cell, senders_.size()),
                                  "--trace-above", fmt::format("{}ns", cell.trace->threshold),
                                  "--trace-count", std::to_string(cell.trace->keep),
                                  "--trace-skip",  std::to_string(stream.warmUpCycles),
                                  "--trace-record"};
        }
        senders_.push_back({stream, {device, setup.probeCommand(stream.sender, arguments)}});
        if (cell.trace) {
            catchSpikes(senders_.back());
        }
    }
}

void ProbeTraffic::startReceivers() {
    for (const StreamPlan& stream : cell_.streams) {
        if (!stream.receiver) {
            continue;
        }
        const auto known = std::ranges::find_if(
            posts_, [&](const Post& post) { return shareReceiver(*post.streams[0], stream); });
        if (known != posts_.end()) {
            known->streams.push_back(&stream);
            continue;
        }
        Device& device = bench_.device(*stream.receiver);
        posts_.push_back({receiveOn(device, device.probe(receiverArguments(stream, device.plan()))),
                          stream.receiver,
                          "Received on " + device.name(),
                          stream.receiverHardwareTimestamps,
                          {&stream}});
    }
    const std::optional<CapturePlan>& capture = bench_.plan().capture;
    if (!capture || capture->tapFile) {
        return;
    }
    Post post{capture->device ? captureOn(bench_.device(*capture->device), *capture, cell_)
                              : captureHere(*capture),
              capture->device, "Captured on " + capture->device.value_or(capture->interface),
              capture->hardwareTimestamps};
    for (const StreamPlan& stream : cell_.streams) {
        // A frame that is seen as it leaves its own sender is not known to have reached the wire.
        if (capture->device == stream.sender && capture->interface != "lo" &&
            capture->interface == bench_.device(stream.sender).plan().interface) {
            if (!stream.receiver) {
                data_.run.notices.push_back(note(
                    "capture_unused",
                    fmt::format("The capture is on the interface that sends{}, so it is not used "
                                "for that. Give the stream a receiver.",
                                stream.name.empty() ? "" : " " + stream.name)));
            }
        } else {
            post.streams.push_back(&stream);
        }
    }
    posts_.push_back(std::move(post));
}

void ProbeTraffic::poll() {
    for (Sender& sender : senders_) {
        sender.probe.poll();
        if (started_) {
            adopt(sender);
        }
    }
    echoes_.poll();
    for (Post& post : posts_) {
        post.receiver->poll();
        if (started_) {
            adopt(post);
        }
    }
}

void ProbeTraffic::catchSpikes(Sender& sender) {
    sender.probe.recording.onOtherRecord =
        [this, &sender, records = SpikeRecords(traceLayoutOf(sender.probe.device()))](
            std::uint32_t type, Bytes body) mutable {
            if (std::optional<Spike> spike = records.take(type, body)) {
                spike->stream = sender.id;
                spike->frame -= sender.plan.warmUpCycles;
                spike->time = static_cast<Nanos>(static_cast<double>(spike->frame - 1) *
                                                 sender.plan.periodNs);
                spike->device = sender.plan.sender;
                spikes_.add(std::move(*spike));
            }
        };
}

bool ProbeTraffic::ready() const {
    return echoes_.ready() &&
           std::ranges::all_of(senders_,
                               [](const Sender& each) { return each.probe.recording.ready; }) &&
           std::ranges::all_of(posts_, [](const Post& each) { return each.receiver->listening(); });
}

void ProbeTraffic::describe(Sender& sender) const {
    const StreamPlan& plan = sender.plan;
    const std::vector<std::string>& servers = plan.echo.servers;
    for (const auto& track : sender.probe.recording.tracks) {
        ProbeStream& stream = *track->describe().sender;
        stream.name = plan.name;
        stream.device = plan.sender;
        stream.gate = gateOf(cell_, plan);
        if (const auto megabits = data_.run.settings.number(plan.sender, "speed");
            stream.gate && megabits > 0) {
            stream.gate->linkRate = std::min<std::int64_t>(*megabits, 1'000'000) * 1'000'000;
        }
        stream.warmUp = plan.warmUpCycles;
        stream.nicSynchronised = bench_.plan().synchronised || setup_.keepsNicInStep(plan.sender);
        if (stream.exchange) {
            stream.exchange->synchronised =
                bench_.plan().synchronised ||
                (!servers.empty() && std::ranges::all_of(servers, [&](const std::string& server) {
                    return synchronised(server, false, plan);
                }));
        }
        sender.id = stream.id;
    }
}

void ProbeTraffic::adopt(Sender& sender) {
    const auto& tracks = sender.probe.recording.tracks;
    for (; sender.adopted < tracks.size(); ++sender.adopted) {
        data_.tracks.push_back(tracks[sender.adopted]);
    }
}

void ProbeTraffic::startSending() {
    Settings& settings = data_.run.settings;
    for (Sender& sender : senders_) {
        const StreamPlan& plan = sender.plan;
        keepHello(sender.probe.ownSettings(data_.run), plan.name, settings);
        settings.set(plan.name, "sender", plan.sender);
        for (const auto& [key, asked] : {std::pair("scheduler_priority", plan.fifo),
                                         {"cpus", plan.cpu},
                                         {"margin_ns", plan.margin}}) {
            if (asked) {
                settings(plan.name, key).asked = std::to_string(*asked);
            }
        }
        if (plan.warmUpCycles > 0) {
            settings.set(plan.name, "warm_up_cycles", std::to_string(plan.warmUpCycles));
        }
        describe(sender);
        adopt(sender);
    }
    echoes_.describe(data_.run);
    started_ = true;
    for (Sender& sender : senders_) {
        sender.probe.start();
        sender.probe.expectNewsEvery(static_cast<Nanos>(2 * sender.plan.periodNs) +
                                     sender.plan.margin.value_or(0) + sender.plan.echo.timeout);
    }
}

const ProbeTraffic::Sender* ProbeTraffic::senderOf(const Post& post,
                                                   const GrowingTrack& track) const {
    const auto found = std::ranges::find(senders_, track.info().stream->identity, &Sender::id);
    return found != senders_.end() && std::ranges::count(post.streams, &found->plan) > 0 ? &*found
                                                                                         : nullptr;
}

/// `device` is none for the workbench's own machine.
bool ProbeTraffic::synchronised(const std::optional<std::string>& device, bool hardwareTimestamps,
                                const StreamPlan& stream) const {
    const auto bootOf = [&](const std::string& name) {
        return data_.run.settings.value(name, "boot_id").value_or(name);
    };
    const bool sameMachine = (device ? bootOf(*device) : ownBootId()) == bootOf(stream.sender);
    if (bench_.plan().synchronised || (sameMachine && !hardwareTimestamps)) {
        return true;
    }
    return device && ((sameMachine && setup_.keepsNicInStep(*device)) ||
                      (setup_.keepsPtpTime(stream.sender, false) &&
                       setup_.keepsPtpTime(*device, hardwareTimestamps)));
}

void ProbeTraffic::adopt(Post& post) {
    const auto& tracks = post.receiver->seenFrames().tracks();
    for (; post.adopted < tracks.size(); ++post.adopted) {
        GrowingTrack& track = *tracks[post.adopted];
        if (const Sender* sender = senderOf(post, track)) {
            const int port = track.info().stream->interface;
            track.describe().observer = {
                .name = port > 0 ? fmt::format("{}, tap port {}", post.name, port) : post.name,
                .timestamps = std::string(post.hardwareTimestamps ? timestamp_sources::nic
                                                                  : timestamp_sources::host),
                .synchronised = synchronised(post.device, post.hardwareTimestamps, sender->plan)};
            data_.tracks.push_back(tracks[post.adopted]);
        }
    }
}

void ProbeTraffic::stopSending() {
    for (Sender& sender : senders_) {
        sender.probe.stop();
    }
}

bool ProbeTraffic::sending() const {
    return std::ranges::any_of(senders_, [](const Sender& each) { return !each.probe.ended(); });
}

std::vector<LiveStream> ProbeTraffic::counts() const {
    const auto rows = [&](std::optional<std::size_t> track) {
        return track ? data_.tracks[*track]->rowCount() : 0;
    };
    std::vector<LiveStream> all;
    std::vector<LiveStream> responders;
    for (const StreamTracks& own : probeStreams(data_.tracks)) {
        const StreamPlan& plan = std::ranges::find(senders_, own.stream.id, &Sender::id)->plan;
        LiveStream& stream = all.emplace_back(
            LiveStream{plan.name.empty() ? plan.sender : plan.name, own.stream.count,
                       rows(own.sends ? own.sends : own.wakeups)});
        if (own.drops) {
            stream.dropped = rows(own.drops);
        }
        if (std::ranges::any_of(posts_, [&](const Post& post) {
                return std::ranges::count(post.streams, &plan) > 0;
            })) {
            stream.seen = own.observations.empty() ? 0 : rows(own.observations[0]);
        }
        for (const std::size_t replies : own.replies) {
            if (own.stream.exchange->group) {
                responders.push_back({data_.tracks[replies]->info().responder->address,
                                      stream.planned, stream.sent, stream.dropped, rows(replies)});
            } else {
                stream.seen = rows(replies);
            }
        }
    }
    all.insert(all.end(), responders.begin(), responders.end());
    return all;
}

std::int64_t ProbeTraffic::frames() const {
    const std::vector<LiveStream> all = counts();
    std::int64_t sent = 0;
    for (const LiveStream& stream : std::span(all).first(cell_.streams.size())) {
        sent += stream.sent.value_or(0);
    }
    return sent;
}

void ProbeTraffic::tell(Live& live) {
    live.streams = counts();
    measureRecent(data_, live);
}

bool ProbeTraffic::analyse(const Progress& progress) {
    lab::analyse(data_, progress);
    return false;
}

double ProbeTraffic::shareSent() const {
    double share = 1;
    for (const LiveStream& stream : counts()) {
        share = std::min(share,
                         static_cast<double>(*stream.sent) / static_cast<double>(*stream.planned));
    }
    return share;
}

bool ProbeTraffic::allSeen() const {
    return posts_.empty() ||
           (posts_.size() == 1 && std::ranges::all_of(counts(), [](const LiveStream& each) {
                return !each.seen || *each.seen + each.dropped.value_or(0) >= *each.sent;
            }));
}

void ProbeTraffic::stopLooking() {
    echoes_.stop();
    for (Post& post : posts_) {
        post.receiver->stop();
    }
}

bool ProbeTraffic::looking() const {
    return echoes_.running() ||
           std::ranges::any_of(posts_, [](const Post& each) { return !each.receiver->drops(); });
}

void ProbeTraffic::countUntraced() {
    std::int64_t late = 0;
    for (const Sender& sender : senders_) {
        late += wholeNumber(sender.probe.recording.end.value_or(KeyValues())["late_cycles"])
                    .value_or(0);
    }
    if (std::optional<SpikeCensus>& census = data_.run.spikes) {
        census->passedOver += std::max<std::int64_t>(late - census->total(), 0);
    }
}

void ProbeTraffic::conclude() {
    for (Sender& sender : senders_) {
        const std::string& name = sender.plan.name;
        judgeEnding(sender.probe.recording, name.empty() ? "The probe" : "The probe of " + name,
                    data_.run);
        judgeLaunchTimes(sender.probe.recording, name, data_.run);
        // Again, as a clock may have lost its lock.
        describe(sender);
        adopt(sender);
    }
    echoes_.conclude(data_.run);
    countUntraced();
    for (Post& post : posts_) {
        ReceivedFrames& seenFrames = post.receiver->seenFrames();
        for (const Sender& sender : senders_) {
            // Having seen nothing is a result too.
            if (std::ranges::none_of(seenFrames.tracks(), [&](const auto& track) {
                    return track->info().stream->identity == sender.id;
                })) {
                seenFrames.trackOf(sender.id, 0);
            }
        }
        adopt(post);
        for (const auto& track : seenFrames.tracks()) {
            if (const Sender* sender = senderOf(post, *track)) {
                Observer& observer = *track->describe().observer;
                observer.synchronised =
                    synchronised(post.device, post.hardwareTimestamps, sender->plan);
                observer.drops = post.receiver->drops();
                observer.throughout = observer.drops.has_value();
            }
        }
    }
}

} // namespace takt::lab

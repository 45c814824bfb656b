#include "core/network/moments.h"

#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/event_words.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <set>

namespace takt {
namespace {

constexpr std::size_t mostMarked = 8;
constexpr int mostMarkedOfAKind = 2;
/// From this severity on, it is trouble in traffic that is not cyclic.
constexpr int severityOfOthers = 100;

/// Only events of one family are told together.
enum class Family { beginning, end, trouble, report };

Family familyOf(const Event& event) {
    if (event.report) {
        return Family::report;
    }
    if (event.kind == EventKind::load) {
        return event.after > event.before ? Family::beginning : Family::end;
    }
    return event.kind == EventKind::start  ? Family::beginning
           : event.kind == EventKind::stop ? Family::end
                                           : Family::trouble;
}

/// The lowest is the worst.
int severityOf(const Event& event, const Network& network) {
    using enum EventKind;
    constexpr std::array ofCyclic{stop, pause, restart, loss, load, reordered, gap, start};
    constexpr std::array ofOthers{start, stop, pause, restart, loss, reordered, gap};
    const auto placeIn = [](const auto& order, EventKind kind) {
        return static_cast<int>(std::ranges::find(order, kind) - order.begin());
    };
    if (event.report) {
        // Trouble stands just after a stop, and good news after all that is cyclic.
        return isTrouble(*event.report) ? 1 : severityOfOthers;
    }
    if (!event.stream || network.streams[*event.stream].role == Role::cyclic) {
        return 2 * placeIn(ofCyclic, event.kind);
    }
    // Other traffic that starts is a likely cause, and stands just before the load.
    return event.kind == start ? 2 * placeIn(ofCyclic, load) - 1
                               : severityOfOthers + placeIn(ofOthers, event.kind);
}

bool areTogether(const Event& first, const Event& later, const Network& network) {
    const auto intervalOf = [&](const Event& event) {
        return event.stream ? network.streams[*event.stream].intervalNs() : 0;
    };
    const double slower = std::max(intervalOf(first), intervalOf(later));
    const double faster = std::min(intervalOf(first), intervalOf(later));
    if (first.report) {
        return first.kind == later.kind && first.stream != later.stream &&
               first.report->after == later.report->after &&
               static_cast<double>(later.time - first.time) <= faster;
    }
    const double reach =
        familyOf(first) == Family::trouble ? faster : std::max(2 * slower, 10 * faster);
    return static_cast<double>(later.time - first.time) <= reach;
}

Moment momentOf(std::span<const Event* const> events, const Network& network) {
    Moment moment{**std::ranges::min_element(events, {}, [&](const Event* each) {
        return std::tuple(!each->stream, severityOf(*each, network), each->stream, -each->count);
    })};
    std::set<std::size_t> others;
    for (const Event* each : events) {
        if (each->kind == EventKind::load) {
            moment.load = *each;
        } else if (each->stream != moment.lead.stream) {
            if (each->stream) {
                others.insert(*each->stream);
            }
        } else if (each->kind != moment.lead.kind) {
            const auto same = std::ranges::find(moment.besides, each->kind, &Event::kind);
            Event& kept = same != moment.besides.end() ? *same : moment.besides.emplace_back(*each);
            kept = each->interval > kept.interval ? *each : kept;
        }
    }
    moment.moreStreams = std::ssize(others);
    return moment;
}

std::vector<Moment> inTimeOrder(const Network& network) {
    std::vector<Moment> moments;
    std::map<Family, std::vector<const Event*>> open;
    for (const Event& event : network.events) {
        if (!event.report && event.stream && network.streams[*event.stream].folded) {
            continue;
        }
        std::vector<const Event*>& together = open[familyOf(event)];
        if (!together.empty() && !areTogether(*together.front(), event, network)) {
            moments.push_back(momentOf(std::exchange(together, {}), network));
        }
        together.push_back(&event);
    }
    for (const auto& [family, together] : open) {
        moments.push_back(momentOf(together, network));
    }
    std::ranges::stable_sort(moments, {}, [](const Moment& each) { return each.lead.time; });
    return moments;
}

std::string troubleWords(const Event& event) {
    const std::string interval = formatDuration(static_cast<double>(event.interval));
    switch (event.kind) {
    case EventKind::loss:
        return "loses " + formatCount(event.count, "frame");
    case EventKind::gap:
        return fmt::format("misses {}, with no new frame for {}", formatCount(event.count, "cycle"),
                           interval);
    case EventKind::reordered:
        return "has " + formatCount(event.count, "frame") + " overtaken";
    case EventKind::pause:
        return "goes on after a pause of " + interval;
    default:
        return "restarts its counter";
    }
}

std::string roughRate(double bitsPerSecond) {
    const double step = std::pow(10, std::floor(std::log10(std::max(bitsPerSecond, 1e3))) - 1);
    return formatBitRate(std::round(bitsPerSecond / step) * step);
}

} // namespace

std::vector<Moment> momentsOf(const Network& network) {
    std::vector<Moment> moments = inTimeOrder(network);
    const auto badness = [&](const Moment& each) {
        const int severity = severityOf(each.lead, network);
        return std::tuple(each.load ? std::min(severity, severityOf(*each.load, network))
                                    : severity,
                          each.lead.stream != 0U, -each.lead.count, -each.moreStreams,
                          each.lead.kind == EventKind::pause ? -each.lead.interval : 0);
    };
    std::ranges::stable_sort(moments, {}, badness);
    // A few of each kind, or a hundred losses would hide the load that caused them.
    std::map<std::pair<int, std::optional<EventKind>>, int> ofKind;
    const bool hasCycle = !network.isLog && network.streams.front().role == Role::cyclic;
    const auto matters = [&](const Moment& each) {
        return !hasCycle || std::get<0>(badness(each)) < severityOfOthers;
    };
    std::vector<Moment*> marked;
    for (Moment& each : moments) {
        if (marked.size() < mostMarked && matters(each) &&
            ++ofKind[{std::get<0>(badness(each)),
                      each.lead.report ? std::optional(each.lead.kind) : std::nullopt}] <=
                mostMarkedOfAKind) {
            marked.push_back(&each);
        }
    }
    std::ranges::stable_sort(marked, {}, [](const Moment* each) { return each->lead.time; });
    for (int number = 0; Moment * each : marked) {
        each->mark = ++number;
    }
    std::ranges::stable_sort(
        moments, {}, [](const Moment& each) { return each.mark ? Nanos{-1} : each.lead.time; });
    return moments;
}

std::string momentWords(const Moment& moment, const Network& network) {
    const std::string load =
        !moment.load ? ""
                     : fmt::format("the load {} from {} to {}",
                                   moment.load->after > moment.load->before ? "rises" : "falls",
                                   roughRate(moment.load->before), roughRate(moment.load->after));
    if (!moment.lead.stream) {
        return capitalised(moment.lead.report ? reportWords(*moment.lead.report) : load);
    }
    std::string words = network.streams[*moment.lead.stream].name;
    const bool alone = moment.moreStreams == 0;
    const std::string more = formatCount(moment.moreStreams, "more stream");
    if (moment.lead.report) {
        words += ": " + reportWords(*moment.lead.report) + (alone ? "" : "; the same in " + more);
    } else if (familyOf(moment.lead) == Family::trouble) {
        words += " " + troubleWords(moment.lead);
        for (const Event& each : moment.besides) {
            words += " and " + troubleWords(each);
        }
        words += alone ? "" : "; trouble in " + more;
    } else {
        words += fmt::format("{} {}{}", alone ? "" : " and " + more, eventKey(moment.lead.kind),
                             alone ? "s" : "");
    }
    return words + (load.empty() ? "" : "; " + load);
}

} // namespace takt

#include "core/lab/tuning/qdisc_tree.h"

#include "core/model/units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

namespace takt::lab {
namespace {

constexpr int mostQueues = 1024;

std::vector<QueueRange> queueRanges(const Qdisc& root) {
    std::vector<QueueRange> ranges;
    const bool mqprio = root.kind == "mqprio";
    const std::regex pattern(mqprio ? R"(\((\d{1,4}):(\d{1,4})\))"
                                    : R"(offset (\d{1,4}) count (\d{1,4}))");
    for (std::sregex_iterator match(root.options.begin(), root.options.end(), pattern), end;
         match != end; ++match) {
        const int first = std::stoi((*match)[1]);
        const int second = std::stoi((*match)[2]);
        ranges.push_back({std::min(mqprio ? second - first + 1 : second, mostQueues), first});
    }
    return ranges;
}

} // namespace

QdiscTree::QdiscTree(const std::string& tcOutput) {
    for (const std::string& line : linesOf(tcOutput)) {
        const Words words = wordsOf(line);
        auto rest = words.begin();
        if (words[0] == "qdisc" && words.size() >= 4) {
            const bool root = words[3] == "root" || words.size() == 4;
            qdiscs_.push_back({words[1], words[2], root ? "root" : words[4]});
            rest += root ? 4 : 5;
            rest += words.end() - rest >= 2 && *rest == "refcnt" ? 2 : 0;
        }
        if (!qdiscs_.empty()) {
            std::string& options = qdiscs_.back().options;
            options = trimmed(fmt::format("{} {}", options, fmt::join(rest, words.end(), " ")));
        }
    }
    std::erase_if(
        qdiscs_, [](const Qdisc& each) { return each.kind == "ingress" || each.kind == "clsact"; });
    std::ranges::stable_sort(qdiscs_, {}, [](const Qdisc& each) {
        return std::pair(each.parent != "root", each.parent);
    });
}

QdiscTree QdiscTree::read(Device& device, const std::string& interface) {
    return QdiscTree(device.run({"tc", "qdisc", "show", "dev", interface}));
}

bool QdiscTree::isDefault() const {
    return std::ranges::all_of(qdiscs_, [](const Qdisc& each) { return each.handle == "0:"; });
}

const Qdisc* QdiscTree::childOf(const std::string& parent) const {
    const auto found = std::ranges::find(qdiscs_, parent, &Qdisc::parent);
    return found != qdiscs_.end() ? &*found : nullptr;
}

const Qdisc* QdiscTree::at(std::optional<int> queue) const {
    const Qdisc* root = childOf("root");
    return root != nullptr && queue ? childOf(fmt::format("{}{:x}", root->handle, *queue + 1))
                                    : root;
}

std::vector<int> QdiscTree::queuesOf(std::int64_t priority) const {
    const Qdisc* root = at(std::nullopt);
    if (root == nullptr ||
        (root->kind != "mqprio" && root->kind != "taprio" && root->kind != "prio")) {
        return {};
    }
    const Words words = wordsOf(root->options);
    const auto map = std::ranges::find(words, root->kind == "prio" ? "priomap" : "map");
    if (words.end() - map <= 16) {
        return {};
    }
    const int trafficClass = static_cast<int>(leadingNumber(map[1 + priority % 16]).value_or(-1));
    if (root->kind == "prio") {
        return {trafficClass};
    }
    const std::vector<QueueRange> ranges = queueRanges(*root);
    std::vector<int> queues;
    if (trafficClass >= 0 && trafficClass < std::ssize(ranges)) {
        const QueueRange& range = ranges[static_cast<std::size_t>(trafficClass)];
        for (int queue = range.first; queue < range.first + range.count; ++queue) {
            queues.push_back(queue);
        }
    }
    return queues;
}

std::string QdiscTree::text() const {
    std::vector<std::string> parts;
    for (const Qdisc& each : qdiscs_) {
        if (each.parent == "root") {
            parts.push_back(each.text());
        } else if (each.handle != "0:") {
            parts.push_back(fmt::format("{} on {}", each.text(), each.parent));
        }
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

const Qdisc* QdiscTree::etfOn(std::optional<int> queue) const {
    const Qdisc* qdisc = at(queue);
    // etf is often put under cbs.
    if (qdisc != nullptr && qdisc->kind != "etf" && qdisc->handle != "0:" && queue) {
        const Qdisc* inner = childOf(qdisc->handle + "1");
        qdisc = inner != nullptr ? inner : childOf(qdisc->handle);
    }
    return qdisc != nullptr && qdisc->kind == "etf" ? qdisc : nullptr;
}

const Qdisc* QdiscTree::etfOf(std::int64_t priority) const {
    const std::vector<int> queues = queuesOf(priority);
    return etfOn(queues.empty() ? std::nullopt : std::optional(queues[0]));
}

std::optional<std::string> QdiscTree::obstacle(const StreamPlan& stream) const {
    const std::int64_t priority = stream.priority;
    const bool launchTime = stream.margin.has_value();
    const std::vector<int> numbered = queuesOf(priority);
    std::vector<std::optional<int>> queues(numbered.begin(), numbered.end());
    if (queues.empty()) {
        queues.emplace_back();
    }
    for (const std::optional<int> queue : queues) {
        const std::string where =
            fmt::format("priority {} goes to {}", priority,
                        queue ? fmt::format("queue {}", *queue) : "the root qdisc");
        const Qdisc* etf = etfOn(queue);
        // prio does not list its plain bands, and offloaded taprio may not.
        if (queue && at(queue) == nullptr && at(std::nullopt)->kind == "mqprio") {
            return where + ", whose qdisc was deleted. That queue sends nothing and counts no "
                           "drops. Delete the root qdisc and build it again.";
        }
        if (launchTime && etf == nullptr) {
            return where +
                   ", which has no etf. The kernel would ignore the launch times without a "
                   "word. Put an etf there, or choose the priority of a queue that has one.";
        }
        if (launchTime && wordAfter(etf->options, "deadline_mode") == "on") {
            return where + ", whose etf is in deadline_mode and would drop every frame. Make it "
                           "without deadline_mode.";
        }
        if (launchTime &&
            stream.margin <= leadingNumber(wordAfter(etf->options, "delta").value_or(""))) {
            return where + ", whose etf has a delta that is not below the margin, so it would hold "
                           "no frame. Raise the margin, or lower delta.";
        }
        // Under taprio's txtime assist, the kernel gives each frame a launch time.
        if (!launchTime && etf != nullptr && wordAfter(etf->options, "skip_sock_check") != "on") {
            return where + ", whose etf drops every frame that has no launch time. Set launch_time "
                           "= true, or leave that etf out.";
        }
    }
    return std::nullopt;
}

} // namespace takt::lab

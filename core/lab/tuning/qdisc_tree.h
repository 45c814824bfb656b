#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

/// One entry of `tc qdisc show`.
struct Qdisc {
    std::string kind;
    std::string handle;
    /// "root", or such as "100:1".
    std::string parent;
    /// On one line.
    std::string options;

    /// The kind and the options, which unlike the handle are the same each time that it is made.
    std::string text() const { return trimmed(kind + " " + options); }
};

/// An interface's qdiscs for sending.
class QdiscTree {
public:
    /// From tc's text, because older versions print broken JSON for mqprio and taprio.
    explicit QdiscTree(const std::string& tcOutput);
    static QdiscTree read(Device& device, const std::string& interface);

    /// The kernel made it by itself, and makes it again when the root is deleted.
    bool isDefault() const;
    /// The root, or what is on one of its queues.
    const Qdisc* at(std::optional<int> queue) const;
    /// The root's queues that frames of this priority may take. Empty if it does not choose by
    /// priority.
    std::vector<int> queuesOf(std::int64_t priority) const;
    std::string text() const;

    /// Why the stream's frames would vanish, or their launch times be ignored, and the fix.
    std::optional<std::string> obstacle(const StreamPlan& stream) const;
    /// An etf that such frames pass through.
    const Qdisc* etfOf(std::int64_t priority) const;

private:
    const Qdisc* childOf(const std::string& parent) const;
    const Qdisc* etfOn(std::optional<int> queue) const;

    std::vector<Qdisc> qdiscs_;
};

/// What the tuning would build, so that a mistake shows before anything is changed.
QdiscTree plannedQdiscs(const Tuning& tuning);

} // namespace takt::lab

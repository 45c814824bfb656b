#pragma once

#include "capture/frame_source.h"

#include <memory>

struct bpf_program; // NOLINT(readability-identifier-naming): libpcap's

namespace takt {

/// A BPF expression, as tcpdump takes it, for Ethernet frames.
class Filter {
public:
    /// Throws InputError with libpcap's reason.
    explicit Filter(const std::string& expression);

    bool accepts(const Frame& ethernetFrame) const;
    /// As `tcpdump -ddd` prints it, with commas for its line ends.
    std::string code() const;

private:
    std::shared_ptr<const bpf_program> program_;
};

} // namespace takt

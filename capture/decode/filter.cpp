#include "capture/decode/filter.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <fmt/core.h>
#include <pcap/pcap.h>

namespace takt {

Filter::Filter(const std::string& expression) {
    constexpr int snapLength = 262144;
    const std::unique_ptr<pcap_t, void (*)(pcap_t*)> pcap(pcap_open_dead(DLT_EN10MB, snapLength),
                                                          pcap_close);
    const std::shared_ptr<bpf_program> program(new bpf_program{}, [](bpf_program* compiled) {
        pcap_freecode(compiled);
        delete compiled;
    });
    if (pcap_compile(pcap.get(), program.get(), expression.c_str(), 1, PCAP_NETMASK_UNKNOWN) != 0) {
        throw InputError(fmt::format("Bad filter '{}': {}. Filters are written as for tcpdump, "
                                     "such as 'udp dst port 7788'.",
                                     singleLine(expression), pcap_geterr(pcap.get())));
    }
    program_ = program;
}

std::string Filter::code() const {
    std::string text = std::to_string(program_->bf_len);
    for (const bpf_insn& step : std::span(program_->bf_insns, program_->bf_len)) {
        text += fmt::format(",{} {} {} {}", step.code, step.jt, step.jf, step.k);
    }
    return text;
}

bool Filter::accepts(const Frame& ethernetFrame) const {
    pcap_pkthdr header{};
    header.caplen = static_cast<bpf_u_int32>(ethernetFrame.bytes.size());
    header.len = ethernetFrame.wireLength;
    return pcap_offline_filter(program_.get(), &header, ethernetFrame.bytes.data()) != 0;
}

} // namespace takt

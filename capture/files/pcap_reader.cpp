#include "capture/files/pcap_reader.h"

#include "capture/files/file_window.h"
#include "capture/files/pcap_format.h"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>

namespace takt {
namespace {

using namespace pcap_format;

class PcapReader final : public FrameSource {
public:
    explicit PcapReader(InputFile& file) : file_(file), pcap_(nullptr, pcap_close) {
        std::array<char, PCAP_ERRBUF_SIZE> error{};
        pcap_.reset(pcap_fopen_offline_with_tstamp_precision(
            file.stream(), PCAP_TSTAMP_PRECISION_NANO, error.data()));
        if (!pcap_) {
            fail(error.data());
        }
        file.disown();
        linkType_ = static_cast<std::uint16_t>(pcap_datalink(pcap_.get()));
        // The length is in words of 16 bits.
        const auto extension = static_cast<std::uint32_t>(pcap_datalink_ext(pcap_.get()));
        declaresFcs_ = LT_FCS_LENGTH_PRESENT(extension) != 0 && LT_FCS_LENGTH(extension) == 2;
    }

    bool next(Frame& frame) override {
        pcap_pkthdr* header = nullptr;
        const u_char* data = nullptr;
        const int result = pcap_next_ex(pcap_.get(), &header, &data);
        if (result == PCAP_ERROR_BREAK) {
            return false;
        }
        if (result != 1) {
            fail(pcap_geterr(pcap_.get()));
        }
        // The file's seconds are unsigned, but libpcap returns them negative from 2038 on.
        const Nanos seconds = static_cast<std::uint32_t>(header->ts.tv_sec);
        frame = {timeOf(seconds, header->ts.tv_usec), 0, linkType_, Bytes(data, header->caplen),
                 header->len};
        frame.declaresFcs = declaresFcs_;
        return true;
    }

    const std::vector<Port>& ports() const override { return ports_; }

private:
    [[noreturn]] void fail(const char* error) const {
        file_.throwIfFailed();
        if (std::feof(file_.stream()) != 0) {
            throw BrokenFile::cutOff();
        }
        throw BrokenFile(fmt::format("is damaged ({})", error));
    }

    InputFile& file_;
    std::unique_ptr<pcap_t, void (*)(pcap_t*)> pcap_;
    std::uint16_t linkType_ = 0;
    bool declaresFcs_ = false;
    std::vector<Port> ports_{Port{}};
};

/// Nearly every file, read in place: version 2.4, little-endian, of Ethernet.
class OrdinaryReader final : public FrameSource {
public:
    static bool suits(Bytes head) {
        const auto word = [&](std::size_t at) { return loadLittle<std::uint32_t>(head, at); };
        return head.size() >= fileHeadBytes &&
               (word(0) == microsecondMagic || word(0) == nanosecondMagic) &&
               word(4) == 0x0004'0002 && word(20) == DLT_EN10MB;
    }

    explicit OrdinaryReader(InputFile& file) : file_(file) {
        file_.fill(fileHeadBytes);
        tick_ = word(0) == microsecondMagic ? 1000 : 1;
        snapLength_ = word(16) > 0 ? word(16) : mostFrameBytes;
        file_.skip(fileHeadBytes);
    }

    bool next(Frame& frame) override {
        if (!file_.fill(recordHeadBytes)) {
            if (file_.unread().empty()) {
                return false;
            }
            throw BrokenFile::cutOff();
        }
        const std::uint32_t captured = word(8);
        refuseIfImpossible(captured);
        if (!file_.fill(recordHeadBytes + captured)) {
            throw BrokenFile::cutOff();
        }
        take(file_.unread(), frame);
        file_.skip(recordHeadBytes + captured);
        return true;
    }

    std::size_t nextSome(std::span<Frame> frames) override {
        Bytes rest = file_.unread();
        std::size_t count = 0;
        for (; count < frames.size() && rest.size() >= recordHeadBytes; ++count) {
            const auto captured = loadLittle<std::uint32_t>(rest, 8);
            if (captured > mostFrameBytes || rest.size() < recordHeadBytes + captured) {
                break;
            }
            prefetchAfter(rest);
            take(rest, frames[count]);
            rest = rest.subspan(recordHeadBytes + captured);
        }
        file_.skip(file_.unread().size() - rest.size());
        return count > 0 ? count : FrameSource::nextSome(frames);
    }

    const std::vector<Port>& ports() const override { return ports_; }

private:
    void take(Bytes record, Frame& frame) const {
        const auto field = [&](std::size_t at) { return loadLittle<std::uint32_t>(record, at); };
        frame = {timeOf(field(0), field(4) * tick_), 0, DLT_EN10MB,
                 record.subspan(recordHeadBytes, std::min(field(8), snapLength_)), field(12)};
    }

    std::uint32_t word(std::size_t at) const {
        return loadLittle<std::uint32_t>(file_.unread(), at);
    }

    FileWindow file_;
    Nanos tick_ = 1;
    std::uint32_t snapLength_ = 0;
    std::vector<Port> ports_{Port{}};
};

} // namespace

bool isPcap(const InputFile& file) {
    const std::string magic = file.head().substr(0, 4);
    // Microseconds, nanoseconds, and the patched format of old Linux tcpdumps; in either order.
    const std::array<std::string, 3> known{"\xa1\xb2\xc3\xd4", "\xa1\xb2\x3c\x4d",
                                           "\xa1\xb2\xcd\x34"};
    return std::any_of(known.begin(), known.end(), [&](const std::string& bigEndian) {
        return magic == bigEndian || magic == std::string(bigEndian.rbegin(), bigEndian.rend());
    });
}

std::unique_ptr<FrameSource> openPcap(InputFile& file) {
    if (OrdinaryReader::suits(
            {reinterpret_cast<const std::uint8_t*>(file.head().data()), file.head().size()})) {
        return std::make_unique<OrdinaryReader>(file);
    }
    return openWithLibpcap(file);
}

std::unique_ptr<FrameSource> openWithLibpcap(InputFile& file) {
    return std::make_unique<PcapReader>(file);
}

} // namespace takt

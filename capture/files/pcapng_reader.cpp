#include "capture/files/pcapng_reader.h"

#include "capture/files/file_window.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace takt {
namespace {

constexpr std::uint32_t sectionBlock = 0x0A0D0D0A;
constexpr std::uint32_t interfaceBlock = 1;
constexpr std::uint32_t obsoletePacketBlock = 2;
constexpr std::uint32_t simplePacketBlock = 3;
constexpr std::uint32_t statisticsBlock = 5;
constexpr std::uint32_t packetBlock = 6;
/// Wireshark lists these among the packets: the journal's entries, sysdig's events, custom blocks.
constexpr std::array<std::uint32_t, 6> numberedBlocks{9, 0x204, 0x216, 0x221, 0xBAD, 0x40000BAD};
constexpr std::uint32_t byteOrderMagic = 0x1A2B3C4D;

constexpr std::uint16_t endOfOptions = 0;
constexpr std::uint16_t nameOption = 2;
constexpr std::uint16_t speedOption = 8;
constexpr std::uint16_t resolutionOption = 9;
constexpr std::uint16_t fcsLengthOption = 13;
constexpr std::uint16_t offsetOption = 14;
constexpr std::uint16_t flagsOption = 2;
constexpr std::uint16_t dropCountOption = 4;
constexpr std::uint16_t interfaceDropsOption = 5;
constexpr std::uint16_t systemDropsOption = 7;
/// Symbol, alignment and CRC errors. A frame that is only long, or early, is still good.
constexpr std::uint32_t linkErrorFlags = 0x91000000;

constexpr std::size_t blockFrameBytes = 12;
constexpr std::size_t maxBlockBytes = std::size_t{64} * 1024 * 1024;
constexpr std::size_t maxPorts = 4096;
constexpr std::size_t maxNameBytes = 256;
/// Sums stop here, so that none overflows.
constexpr std::int64_t mostDrops = std::int64_t{1} << 48;

/// An interface's timestamps count ticks of 10^-n or 2^-n seconds from an offset.
class TickClock {
public:
    TickClock(std::uint8_t resolution, std::int64_t offsetSeconds)
        : offset_(Int128{offsetSeconds} * nanosPerSecond),
          isNanoseconds_(resolution == 9 && offsetSeconds == 0) {
        const int exponent = resolution & 0x7F;
        if ((resolution & 0x80) != 0) {
            multiplier_ = nanosPerSecond;
            shift_ = exponent;
            return;
        }
        for (int digit = exponent; digit < 9; ++digit) {
            multiplier_ *= 10;
        }
        // Any finer, and every 64-bit count is under a nanosecond anyway.
        for (int digit = 9; digit < std::min(exponent, 30); ++digit) {
            divisor_ *= 10;
        }
    }

    Nanos time(std::uint64_t ticks) const {
        // The usual tick, spared 128-bit arithmetic.
        if (isNanoseconds_) {
            return usableTime(ticks);
        }
        const Int128 scaled = (Int128{ticks} * multiplier_) >> shift_;
        return usableTime((divisor_ == 1 ? scaled : scaled / divisor_) + offset_);
    }

    Nanos tick() const {
        const double ns = std::ldexp(static_cast<double>(multiplier_), -shift_);
        return std::max<Nanos>(1, std::llround(ns));
    }

private:
    Int128 offset_;
    bool isNanoseconds_;
    Int128 divisor_ = 1;
    std::int64_t multiplier_ = 1;
    int shift_ = 0;
};

struct Interface {
    std::uint32_t port;
    std::uint16_t linkType;
    std::uint32_t snapLength;
    TickClock clock;
    bool declaresFcs;
    /// Counted from packet to packet, and in total by its latest statistics. A file may have both.
    std::int64_t dropsBetween = 0;
    std::int64_t dropsInAll = 0;
};

class PcapngReader final : public FrameSource {
public:
    explicit PcapngReader(InputFile& file) : file_(file) {
        nextBlock();
        readSection();
    }

    bool next(Frame& frame) override {
        for (std::uint32_t others = 0; nextBlock();) {
            switch (type_) {
            case packetBlock:
            case obsoletePacketBlock:
                readPacket(frame);
                frame.othersBefore = others;
                return true;
            case simplePacketBlock:
                readSimplePacket(frame);
                frame.othersBefore = others;
                return true;
            case interfaceBlock:
                readInterface();
                break;
            case statisticsBlock:
                readStatistics();
                break;
            case sectionBlock:
                readSection();
                break;
            default:
                others += std::ranges::count(numberedBlocks, type_) > 0 ? 1U : 0U;
                break;
            }
        }
        return false;
    }

    /// Whole packet blocks without options; any other block is left to `next`.
    std::size_t nextSome(std::span<Frame> frames) override {
        constexpr std::size_t headBytes = 28;
        Bytes rest = order_ == std::endian::little ? file_.unread() : Bytes();
        const std::size_t atHand = rest.size();
        const auto word = [&](std::size_t at) { return loadLittle<std::uint32_t>(rest, at); };
        std::size_t count = 0;
        for (; count < frames.size() && rest.size() >= headBytes; ++count) {
            const std::size_t length = word(4);
            const std::size_t captured = word(20);
            if (word(0) != packetBlock || length != headBytes + (captured + 3) / 4 * 4 + 4 ||
                length > std::min(rest.size(), maxBlockBytes) || word(length - 4) != length ||
                word(8) >= interfaces_.size()) {
                break;
            }
            prefetchAfter(rest);
            const Interface& from = interfaces_[word(8)];
            frames[count] = {.time = from.clock.time(std::uint64_t{word(12)} << 32 | word(16)),
                             .port = from.port,
                             .linkType = from.linkType,
                             .bytes = rest.subspan(headBytes, captured),
                             .wireLength = word(24),
                             .declaresFcs = from.declaresFcs};
            rest = rest.subspan(length);
        }
        file_.skip(atHand - rest.size());
        nextOffset_ += static_cast<std::int64_t>(atHand - rest.size());
        return count > 0 ? count : FrameSource::nextSome(frames);
    }

    const std::vector<Port>& ports() const override { return ports_; }

    std::optional<std::int64_t> reportedDrops() const override {
        std::int64_t drops = earlierDrops_;
        for (const Interface& each : interfaces_) {
            drops = std::min(drops + std::max(each.dropsBetween, each.dropsInAll), mostDrops);
        }
        return dropsReported_ ? std::optional(drops) : std::nullopt;
    }

private:
    template <typename Unsigned>
    Unsigned field(std::size_t offset) const {
        return load<Unsigned>(body_, offset, order_);
    }

    void require(bool condition, const char* fault) const {
        if (!condition) {
            failAtBlock(fault);
        }
    }

    [[noreturn]] void failAtBlock(const char* fault) const {
        throw BrokenFile(
            fmt::format("is damaged (the block at byte {} {})", formatCount(blockOffset_), fault));
    }

    bool nextBlock() {
        blockOffset_ = nextOffset_;
        if (!file_.fill(blockFrameBytes)) {
            if (file_.unread().empty()) {
                return false;
            }
            throw BrokenFile::cutOff();
        }
        type_ = load<std::uint32_t>(file_.unread(), 0, order_);
        if (type_ == sectionBlock) {
            const bool big = loadBig<std::uint32_t>(file_.unread(), 8) == byteOrderMagic;
            order_ = big ? std::endian::big : std::endian::little;
            require(load<std::uint32_t>(file_.unread(), 8, order_) == byteOrderMagic,
                    "has no byte-order mark");
        }
        const auto length = load<std::uint32_t>(file_.unread(), 4, order_);
        require(length >= blockFrameBytes && length % 4 == 0, "has an impossible length");
        require(length <= maxBlockBytes, "is longer than the maximum of 64 MiB");
        if (!file_.fill(length)) {
            throw BrokenFile::cutOff();
        }
        require(load<std::uint32_t>(file_.unread(), length - 4, order_) == length,
                "has two lengths that disagree");
        body_ = file_.unread().subspan(8, length - blockFrameBytes);
        file_.skip(length);
        nextOffset_ += length;
        return true;
    }

    void readSection() {
        require(body_.size() >= 16, "is too short");
        require(field<std::uint16_t>(4) == 1, "starts a section of an unknown pcapng version");
        earlierDrops_ = reportedDrops().value_or(0);
        interfaces_.clear();
        namesInSection_.clear();
    }

    /// `visit(code, offset, length)`
    template <typename Visit>
    void forEachOption(std::size_t at, Visit visit) const {
        while (at + 4 <= body_.size() && field<std::uint16_t>(at) != endOfOptions) {
            const std::size_t length = field<std::uint16_t>(at + 2);
            require(at + 4 + length <= body_.size(), "has an option that runs past its end");
            visit(field<std::uint16_t>(at), at + 4, length);
            at += 4 + (length + 3) / 4 * 4;
        }
    }

    /// A count that no capture reaches stands for "unknown".
    std::int64_t dropsAt(std::size_t offset) {
        const auto count = field<std::uint64_t>(offset);
        const bool known = count >> 40 == 0;
        dropsReported_ = dropsReported_ || known;
        return known ? static_cast<std::int64_t>(count) : 0;
    }

    void readStatistics() {
        require(body_.size() >= 12, "is too short");
        std::int64_t drops = 0;
        forEachOption(12, [&](std::uint16_t code, std::size_t at, std::size_t length) {
            if ((code == interfaceDropsOption || code == systemDropsOption) && length == 8) {
                drops = std::min(drops + dropsAt(at), mostDrops);
            }
        });
        Interface& own = interface(field<std::uint32_t>(0));
        own.dropsInAll = std::max(own.dropsInAll, drops);
    }

    void readInterface() {
        require(body_.size() >= 8, "is too short");
        std::string name;
        std::uint8_t resolution = 6;
        std::int64_t offsetSeconds = 0;
        bool declaresFcs = false;
        std::uint64_t speed = 0;
        forEachOption(8, [&](std::uint16_t code, std::size_t at, std::size_t length) {
            const Bytes value = body_.subspan(at, std::min(length, maxNameBytes));
            if (code == nameOption) {
                name.assign(value.begin(), std::find(value.begin(), value.end(), 0));
            } else if (code == speedOption && length == 8) {
                speed = field<std::uint64_t>(at);
            } else if (code == resolutionOption && length >= 1) {
                resolution = value[0];
            } else if (code == fcsLengthOption && length >= 1) {
                // The draft says bits, but its example is in bytes.
                declaresFcs = value[0] == 32 || value[0] == 4;
            } else if (code == offsetOption && length >= 8) {
                offsetSeconds = static_cast<std::int64_t>(field<std::uint64_t>(at));
            }
        });
        const TickClock clock(resolution, offsetSeconds);
        const std::uint32_t port = portFor(name, clock.tick());
        if (speed >= 1'000'000 && speed <= 1'000'000'000'000) {
            ports_[port].rate = speed;
        }
        interfaces_.push_back(
            {port, field<std::uint16_t>(0), field<std::uint32_t>(4), clock, declaresFcs});
    }

    /// Each section numbers its interfaces anew, so that files can be joined with cat. A port
    /// goes on in the interface of the same name, and unnamed ones go on in order.
    std::uint32_t portFor(const std::string& name, Nanos tick) {
        const auto [known, isNew] = portsByName_.try_emplace(
            {name, namesInSection_[name]++}, static_cast<std::uint32_t>(ports_.size()));
        if (isNew) {
            require(ports_.size() < maxPorts, "passes the maximum of 4,096 interfaces");
            ports_.push_back({static_cast<int>(interfaces_.size()), singleLine(name), tick});
        }
        Port& port = ports_[known->second];
        port.tick = std::min(tick, *port.tick);
        return known->second;
    }

    Interface& interface(std::uint32_t id) {
        require(id < interfaces_.size(), "names an interface that was never described");
        return interfaces_[id];
    }

    void readPacket(Frame& frame) {
        constexpr std::size_t headBytes = 20;
        require(body_.size() >= headBytes, "is too short");
        Interface& from =
            interface(type_ == packetBlock ? field<std::uint32_t>(0) : field<std::uint16_t>(0));
        const auto ticks = std::uint64_t{field<std::uint32_t>(4)} << 32 | field<std::uint32_t>(8);
        const auto captured = field<std::uint32_t>(12);
        require(captured <= body_.size() - headBytes, "is shorter than its packet");
        frame = {from.clock.time(ticks), from.port, from.linkType,
                 body_.subspan(headBytes, captured), field<std::uint32_t>(16)};
        frame.declaresFcs = from.declaresFcs;
        forEachOption(headBytes + (std::size_t{captured} + 3) / 4 * 4,
                      [&](std::uint16_t code, std::size_t at, std::size_t length) {
                          if (code == flagsOption && length == 4) {
                              const auto flags = field<std::uint32_t>(at);
                              frame.direction = static_cast<Direction>((flags & 3U) % 3);
                              frame.damaged = (flags & linkErrorFlags) != 0;
                              frame.declaresFcs = from.declaresFcs || (flags >> 5 & 0xFU) == 4;
                          } else if (code == dropCountOption && length == 8) {
                              from.dropsBetween =
                                  std::min(from.dropsBetween + dropsAt(at), mostDrops);
                          }
                      });
    }

    void readSimplePacket(Frame& frame) {
        require(body_.size() >= 4, "is too short");
        const Interface& from = interface(0);
        const auto length = field<std::uint32_t>(0);
        std::size_t captured = std::min<std::size_t>(length, body_.size() - 4);
        if (from.snapLength > 0) {
            captured = std::min<std::size_t>(captured, from.snapLength);
        }
        frame = {missing, from.port, from.linkType, body_.subspan(4, captured), length};
        frame.declaresFcs = from.declaresFcs;
    }

    FileWindow file_;
    std::int64_t blockOffset_ = 0;
    std::int64_t nextOffset_ = 0;
    std::uint32_t type_ = 0;
    Bytes body_;

    std::endian order_ = std::endian::little;
    std::vector<Interface> interfaces_;
    std::map<std::string, int> namesInSection_;

    std::int64_t earlierDrops_ = 0;
    bool dropsReported_ = false;
    std::vector<Port> ports_;
    std::map<std::pair<std::string, int>, std::uint32_t> portsByName_;
};

} // namespace

bool isPcapng(const InputFile& file) {
    return file.head().starts_with("\n\r\r\n");
}

std::unique_ptr<FrameSource> openPcapng(InputFile& file) {
    return std::make_unique<PcapngReader>(file);
}

} // namespace takt

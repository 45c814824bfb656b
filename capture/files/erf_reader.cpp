#include "capture/files/erf_reader.h"

#include "capture/decode/link_layer.h"

#include <array>

namespace takt {
namespace {

constexpr std::size_t erfHeadBytes = 16;
constexpr std::uint8_t plainEthernet = 2;
constexpr std::uint8_t metadata = 27;
constexpr std::uint8_t padding = 48;
constexpr std::uint8_t extensionFollows = 0x80;
constexpr std::uint8_t receiveError = 0x10;
constexpr std::uint16_t erfLink = 197;

std::uint8_t typeOf(Bytes head) {
    return head[8] & 0x7F;
}

/// Its third bit stands apart from the other two.
std::uint32_t portOf(Bytes head) {
    return (head[9] & 0x03U) | (head[9] & 0x40U) >> 4;
}

bool isEthernet(std::uint8_t type) {
    return type == plainEthernet || type == 11 || type == 16 || type == 20;
}

bool isPlausible(Bytes head) {
    return typeOf(head) >= 1 && typeOf(head) <= padding &&
           loadBig<std::uint16_t>(head, 10) >= erfHeadBytes;
}

class ErfReader final : public FrameSource {
public:
    explicit ErfReader(InputFile& file) : file_(file) {}

    bool next(Frame& frame) override {
        for (std::uint32_t others = 0; readRecord();) {
            if (typeOf(head_) == metadata) {
                ++others;
            } else if (typeOf(head_) != padding) {
                frame = frameOfRecord();
                frame.othersBefore = others;
                return true;
            }
        }
        return false;
    }

    const std::vector<Port>& ports() const override { return ports_; }
    std::optional<std::int64_t> reportedDrops() const override { return drops_; }

private:
    bool readRecord() {
        const std::size_t count = file_.read(head_);
        if (count == 0) {
            return false;
        }
        if (count == erfHeadBytes && !isPlausible(head_)) {
            throw BrokenFile("is damaged (a record has an impossible type or length)");
        }
        body_.resize(count == erfHeadBytes ? loadBig<std::uint16_t>(head_, 10) - erfHeadBytes : 0);
        if (count < erfHeadBytes || file_.read(body_) < body_.size()) {
            throw BrokenFile::cutOff();
        }
        return true;
    }

    Frame frameOfRecord() {
        Bytes rest = body_;
        for (bool more = (head_[8] & extensionFollows) != 0; more && rest.size() >= 8;
             rest = rest.subspan(8)) {
            more = (rest[0] & extensionFollows) != 0;
        }
        // In the other Ethernet types, that field is a colour.
        if (typeOf(head_) == plainEthernet) {
            drops_ = drops_.value_or(0) + loadBig<std::uint16_t>(head_, 12);
        }
        const auto wireLength = loadBig<std::uint16_t>(head_, 14);
        rest = rest.subspan(std::min<std::size_t>(2, rest.size()));
        return {.time = usableTime((Int128{loadLittle<std::uint64_t>(head_, 0)} * nanosPerSecond) >>
                                   32),
                .port = portOf(head_),
                .linkType = isEthernet(typeOf(head_)) ? ethernetLink : erfLink,
                .bytes = rest.first(std::min<std::size_t>(wireLength, rest.size())),
                .wireLength = wireLength,
                .damaged = (head_[9] & receiveError) != 0,
                .timestamp = Timestamp::erf};
    }

    InputFile& file_;
    std::array<std::uint8_t, erfHeadBytes> head_{};
    std::vector<std::uint8_t> body_;
    std::vector<Port> ports_{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}};
    std::optional<std::int64_t> drops_;
};

} // namespace

bool isErf(const InputFile& file) {
    Bytes rest(reinterpret_cast<const std::uint8_t*>(file.head().data()), file.head().size());
    if (rest.size() < erfHeadBytes || (!isEthernet(typeOf(rest)) && typeOf(rest) != metadata) ||
        file.head().find('\0') == std::string::npos) {
        return false;
    }
    for (int record = 0; record < 4 && rest.size() >= erfHeadBytes; ++record) {
        if (!isPlausible(rest)) {
            return false;
        }
        rest = rest.subspan(std::min<std::size_t>(loadBig<std::uint16_t>(rest, 10), rest.size()));
    }
    return true;
}

std::unique_ptr<FrameSource> openErf(InputFile& file) {
    return std::make_unique<ErfReader>(file);
}

} // namespace takt

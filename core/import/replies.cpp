#include "core/import/replies.h"

#include "core/model/units.h"

#include <arpa/inet.h>
#include <endian.h>
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace takt {
namespace {

std::string addressText(std::int64_t high, std::int64_t low, std::optional<std::int64_t> port) {
    const std::array<std::uint64_t, 2> bytes{htobe64(static_cast<std::uint64_t>(high)),
                                             htobe64(static_cast<std::uint64_t>(low))};
    std::array<char, INET6_ADDRSTRLEN> buffer{};
    std::string text = inet_ntop(AF_INET6, bytes.data(), buffer.data(), buffer.size());
    if (constexpr std::string_view mapped = "::ffff:";
        text.starts_with(mapped) && text.find('.') != std::string::npos) {
        text.erase(0, mapped.size());
    } else if (port) {
        text = "[" + text + "]";
    }
    return port ? fmt::format("{}:{}", text, *port) : text;
}

} // namespace

Replies::Replies(const TrackInfo& declared, const std::string& destination,
                 const std::string& expect, TrackList& tracks)
    : info_(declared), sourceColumns_{declared.columnIndex("address_high"),
                                      declared.columnIndex("address_low"),
                                      declared.columnIndex("port")},
      port_(leadingNumber(destination.substr(destination.rfind(':') + 1)).value_or(0)) {
    info_.columns.clear();
    for (std::size_t column = 0; column < declared.columns.size(); ++column) {
        if (std::ranges::count(sourceColumns_, column) == 0) {
            kept_.push_back(column);
            info_.columns.push_back(declared.columns[column]);
        }
    }
    if (!info_.sender->exchange->group) {
        trackOf(destination, tracks);
    } else if (!expect.empty() && !wholeNumber(expect)) {
        std::istringstream addresses(expect);
        for (std::string address; std::getline(addresses, address, ',');) {
            trackOf(address, tracks);
        }
        listed_ = true;
    }
}

GrowingTrack* Replies::trackOf(const std::string& address, TrackList& tracks) {
    if (const auto found = byAddress_.find(address); found != byAddress_.end()) {
        return found->second;
    }
    if (byAddress_.size() == mostResponders) {
        return nullptr;
    }
    TrackInfo info = info_;
    // As the others have it now: a run names its stream after the tracks are declared.
    info.sender = tracks.empty() ? info.sender : tracks.front()->info().sender;
    info.responder = {address, listed_};
    return byAddress_[address] =
               tracks.emplace_back(std::make_shared<GrowingTrack>(std::move(info))).get();
}

void Replies::add(std::span<const std::int64_t> row, TrackList& tracks) {
    GrowingTrack* track = nullptr;
    const std::array source{row[sourceColumns_[0]], row[sourceColumns_[1]], row[sourceColumns_[2]]};
    if (!info_.sender->exchange->group) {
        track = byAddress_.begin()->second;
    } else if (const auto found = bySource_.find(source); found != bySource_.end()) {
        track = found->second;
    } else {
        // A listed responder is known by its address, whichever port it answers from.
        const std::string host = addressText(source[0], source[1], {});
        const bool plain = source[2] == port_ || (listed_ && byAddress_.contains(host));
        track = trackOf(plain ? host : addressText(source[0], source[1], source[2]), tracks);
        if (track == nullptr) {
            ++passedOver;
            return;
        }
        bySource_[source] = track;
    }
    row_.clear();
    for (const std::size_t column : kept_) {
        row_.push_back(row[column]);
    }
    track->append(row_);
}

} // namespace takt

#include "capture/files/capture_files.h"

#include "capture/files/erf_reader.h"
#include "capture/files/pcap_reader.h"
#include "capture/files/pcapng_reader.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>
#include <fnmatch.h>

namespace takt {
namespace {

Nanos firstTimeIn(const std::string& path) {
    constexpr std::size_t shortestHeaderBytes = 16;
    auto input = std::make_unique<InputFile>(path);
    if (input->head().size() < shortestHeaderBytes) {
        throw NoWholeHeader(fmt::format("{} has no whole header.", path));
    }
    CaptureFiles file(std::move(input));
    Frame frame;
    return file.next(frame) ? frame.time : std::numeric_limits<Nanos>::max();
}

} // namespace

bool isCapture(const InputFile& file) {
    return isPcap(file) || isPcapng(file) || isErf(file);
}

CaptureFiles::CaptureFiles(std::unique_ptr<InputFile> only) {
    open(std::move(only));
}

CaptureFiles::CaptureFiles(const std::vector<std::string>& ring, bool fingerprinted)
    : fingerprinted_(fingerprinted) {
    // Not by name, as a ring that has gone round starts in its middle.
    std::multimap<Nanos, std::string> byTime;
    for (const std::string& path : ring) {
        if (path == "-") {
            throw InputError("Standard input cannot be one of several files that are joined.");
        }
        try {
            byTime.emplace(firstTimeIn(path), path);
        } catch (const NoWholeHeader& cut) {
            // A recorder that is stopped may not yet have written to its newest file.
            faults_.emplace_back(cut.what());
        }
    }
    if (byTime.empty() && !faults_.empty()) {
        throw InputError(faults_.front());
    }
    for (const auto& each : byTime) {
        ring_.push_back(each.second);
    }
}

void CaptureFiles::open(std::unique_ptr<InputFile> file) {
    file_ = std::move(file);
    if (!isCapture(*file_)) {
        throw InputError(fmt::format("{} is not a pcap, pcapng or ERF capture.", file_->path()));
    }
    try {
        source_ = isPcapng(*file_) ? openPcapng(*file_)
                  : isPcap(*file_) ? openPcap(*file_)
                                   : openErf(*file_);
    } catch (const BrokenFile& broken) {
        throw NoWholeHeader(
            fmt::format("{} has no whole header: the file {}.", file_->path(), broken.what()));
    }
    records_ = 0;
    places_.clear();
}

std::size_t CaptureFiles::nextSome(std::span<Frame> frames) {
    std::size_t count = 0;
    while (!source_ || (count = nextOfFile(frames)) == 0) {
        if (opened_ == ring_.size()) {
            return 0;
        }
        open(std::make_unique<InputFile>(ring_[opened_++], fingerprinted_));
    }
    records_ += static_cast<std::int64_t>(count);
    if (source_->ports().size() > places_.size()) {
        learnPorts();
    }
    for (Frame& frame : frames.first(renumbered_ ? count : 0)) {
        frame.port = places_[frame.port];
    }
    return count;
}

std::size_t CaptureFiles::nextOfFile(std::span<Frame> frames) {
    std::optional<std::string> fault;
    try {
        if (const std::size_t count = source_->nextSome(frames); count > 0) {
            return count;
        }
    } catch (const BrokenFile& broken) {
        fault = broken.what();
    }
    close(fault);
    return 0;
}

void CaptureFiles::learnPorts() {
    const std::vector<Port>& own = source_->ports();
    for (std::size_t index = 0; index < own.size(); ++index) {
        if (index == places_.size()) {
            std::uint32_t place = 0;
            while (place < ports_.size() && (ports_[place].number != own[index].number ||
                                             ports_[place].name != own[index].name ||
                                             std::ranges::count(places_, place) > 0)) {
                ++place;
            }
            ports_.resize(std::max<std::size_t>(ports_.size(), place + 1));
            places_.push_back(place);
            renumbered_ = renumbered_ || place != index;
        }
        ports_[places_[index]] = own[index];
    }
}

void CaptureFiles::close(const std::optional<std::string>& fault) {
    learnPorts();
    drops_ = reportedDrops();

    source_.reset();
    file_->throwIfFailed();
    if (fault || file_->packingFault()) {
        faults_.push_back(fmt::format("The file {}{}. Read the {} before that.",
                                      ring_.empty() ? "" : file_->path() + " ",
                                      file_->packingFault() ? *file_->packingFault() : *fault,
                                      formatCount(records_, "whole record")));
    }
    fingerprint_ += file_->fingerprint();
    file_.reset();
}

std::optional<std::int64_t> CaptureFiles::reportedDrops() const {
    const std::optional<std::int64_t> own = source_ ? source_->reportedDrops() : std::nullopt;
    return own ? std::optional(*own + drops_.value_or(0)) : drops_;
}

void CaptureFiles::reportPosition(const Progress& progress) const {
    if (file_) {
        file_->reportPosition(ring_.empty() ? progress : progress.step(opened_ - 1, ring_.size()));
    }
}

std::optional<std::int64_t> numberInRing(const std::string& path) {
    const std::string ring = ringOf(path);
    if (ring.empty()) {
        return std::nullopt;
    }
    const std::string rest = withoutPackingSuffix(path).substr(ring.size());
    if (!rest.starts_with('_')) {
        return rest.empty() ? 0 : wholeNumber(rest);
    }
    constexpr std::size_t numberDigits = 5;
    return leadingNumber(rest.substr(rest[1 + numberDigits] == '_' ? 1 : rest.find('_', 1) + 1));
}

std::string ringOf(const std::string& path) {
    const auto matches = [&](const std::string& ending) {
        return fnmatch(("*_" + ending + "?(.*)").c_str(), path.c_str(), FNM_EXTMATCH) == 0;
    };
    const std::string number = "[0-9][0-9][0-9][0-9][0-9]";
    const std::string time = "[12][0-9][0-9][0-9][01][0-9][0-3][0-9][0-2][0-9][0-5][0-9][0-6][0-9]";
    // name_00001_20261225120000.pcapng, or with the time first
    if (matches(number + "_" + time) || matches(time + "_" + number)) {
        return path.substr(0, path.rfind('_', path.rfind('_') - 1));
    }
    // name.pcap, name.pcap1
    const std::string plain = withoutPackingSuffix(path);
    const std::string stem = plain.substr(0, plain.find_last_not_of("0123456789") + 1);
    return stem.ends_with(".pcap") || stem.ends_with(".cap") ? stem : "";
}

} // namespace takt

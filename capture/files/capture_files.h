#pragma once

#include "capture/files/input_file.h"
#include "capture/frame_source.h"

#include <map>
#include <memory>

namespace takt {

bool isCapture(const InputFile& file);

/// One capture file, or a ring of them in the order of their first frames, as one source.
class CaptureFiles final : public FrameSource {
public:
    /// These throw InputError if a file is not a capture, or not even its header is whole.
    explicit CaptureFiles(std::unique_ptr<InputFile> only);
    CaptureFiles(const std::vector<std::string>& ring, bool fingerprinted);

    bool next(Frame& frame) override { return nextSome({&frame, 1}) > 0; }
    std::size_t nextSome(std::span<Frame> frames) override;
    const std::vector<Port>& ports() const override { return ports_; }
    std::optional<std::int64_t> reportedDrops() const override;

    void reportPosition(const Progress& progress) const;
    /// How each file that was cut off or damaged ended. The files after it are still read.
    const std::vector<std::string>& faults() const { return faults_; }
    const std::string& fingerprint() const { return fingerprint_; }

private:
    void open(std::unique_ptr<InputFile> file);
    std::size_t nextOfFile(std::span<Frame> frames);
    void close(const std::optional<std::string>& fault);
    void learnPorts();

    std::vector<std::string> ring_;
    std::size_t opened_ = 0;
    bool fingerprinted_ = false;
    std::unique_ptr<InputFile> file_;
    std::unique_ptr<FrameSource> source_;
    std::int64_t records_ = 0;
    /// For each port of the file that is open, its place in `ports_`.
    std::vector<std::uint32_t> places_;
    /// Some file's ports have other places than their own.
    bool renumbered_ = false;
    std::vector<Port> ports_;
    std::optional<std::int64_t> drops_;
    std::vector<std::string> faults_;
    std::string fingerprint_;
};

/// The same for every file of a ring that dumpcap or tcpdump wrote; empty for any other name.
std::string ringOf(const std::string& path);
std::optional<std::int64_t> numberInRing(const std::string& path);

} // namespace takt

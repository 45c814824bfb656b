// To add a tool's format: write one file like sockperf.cpp, declare it here and list it in
// results.cpp.
#pragma once

#include "core/import/results/result.h"
#include "core/import/results/text_file.h"

namespace takt {

/// Each is empty if the text is not of its kind, and throws InputError if it is but cannot be read.
using TextFormat = std::optional<RunData>(const TextFile& file, const ImportOptions& options);

TextFormat readCyclictest;
TextFormat readCyclictestJson;
TextFormat readHdrHistogram;
TextFormat readIrtt;
TextFormat readLinuxptp;
TextFormat readPing;
TextFormat readRtcTestbench;
TextFormat readRtla;
TextFormat readSockperf;
TextFormat readWiresharkCsv;

/// Throws InputError, naming the tool, for output that is not read but could pass for a table.
void refuseUnreadText(const TextFile& file);

/// What is none of those.
RunData readCsv(const TextFile& file, const ImportOptions& options);
/// For a table of frames' times.
Notice timesGoBack(std::int64_t places);

/// ", run 2", to end the names of what one of a file's several runs measured.
std::string runSuffix(std::size_t index, std::size_t runs);

bool isIsochron(const InputFile& file);
RunData readIsochron(InputFile& file, const ImportOptions& options, const Progress& progress);

} // namespace takt

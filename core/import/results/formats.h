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
TextFormat readPing;
TextFormat readSockperf;
TextFormat readWiresharkCsv;

/// What is none of those.
RunData readCsv(const TextFile& file, const ImportOptions& options);

bool isIsochron(const InputFile& file);
RunData readIsochron(InputFile& file, const ImportOptions& options, const Progress& progress);

} // namespace takt

// From format 1 to format 2. Only this folder knows the old format's columns, words and names. It
// edits JSON as text and not through the model, which may change when these formats no longer do.
#pragma once

#include "core/store/database.h"

#include <map>

namespace takt::format_1 {

/// By run: the times of its first and last captured frames.
using CaptureSpans = std::map<std::int64_t, std::pair<std::int64_t, std::int64_t>>;

/// Call outside a transaction: once SQLite has met a damaged chunk in one, it allows no write.
CaptureSpans captureSpans(Database& database);

/// Changes the tables of that schema, within the caller's transaction and with foreign keys off.
/// A value that cannot be read stays as it is.
void upgrade(Database& database, const std::string& schema, const CaptureSpans& spans);

} // namespace takt::format_1

#include "core/import/results/binary_files.h"

#include "core/import/results/text_file.h"

#include <fmt/core.h>

namespace takt {
namespace {

using namespace std::string_view_literals;

std::string workbook(std::string_view kind) {
    return fmt::format("is a spreadsheet's workbook ({}), which is not read. Open it, choose File "
                       "> Save As, and save the sheet as CSV. Cells are saved as they are shown, "
                       "so show all their decimals first.",
                       kind);
}

std::string openingOf(InputFile& file, const Progress& progress) {
    const SpillList<char> bytes = wholeOf(file, progress, std::size_t{64} << 20);
    return {bytes.begin(), bytes.end()};
}

} // namespace

std::string faultOfBinary(InputFile& file, const Progress& progress) {
    if (file.head().starts_with("SQLite format 3")) {
        return "is a database. If it is a workspace, import it by its name, unpacked and not from "
               "a pipe.";
    }
    // Both containers have their parts' names in the clear, but anywhere in the file.
    if (file.head().starts_with("PK\x03\x04")) {
        const std::string bytes = openingOf(file, progress);
        if (has(bytes, "xl/workbook.")) {
            return workbook(has(bytes, "xl/workbook.bin") ? "xlsb" : "xlsx");
        }
        return has(bytes, "opendocument.spreadsheet")
                   ? workbook("ods")
                   : "is a zip archive. Unpack it, and give the capture or the results in it.";
    }
    if (file.head().starts_with("\xD0\xCF\x11\xE0")) {
        const std::string bytes = openingOf(file, progress);
        if (has(bytes, "W\0o\0r\0k\0b\0o\0o\0k"sv) || has(bytes, "B\0o\0o\0k\0\0"sv)) {
            return workbook("xls");
        }
        return "is a Microsoft Office file. If it is a workbook (xls, or xlsx with a password), "
               "open it and save the sheet as CSV.";
    }
    return "is not a pcap, pcapng or ERF capture, a takt-probe recording, or isochron.dat. It is "
           "not text either, as it has control characters.";
}

} // namespace takt

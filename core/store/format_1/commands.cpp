#include "core/store/format_1/commands.h"

#include "core/model/private_text.h"

namespace takt::format_1 {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view notKept = "not kept";

void withholdQuotation(std::string& text) {
    if (const std::size_t failed = text.find("` failed: "); failed != nowhere) {
        text = text.substr(0, text.find('`')) +
               "a command failed. Its text and output are left out, as they may hold a secret.";
    } else if (const std::size_t key = text.find(": command."), was = text.find(" was '", key);
               was != nowhere && text.ends_with("' after it.")) {
        text = text.substr(0, was) + " changed during the run.";
    }
}

} // namespace

void withholdOlderText(KeyValues& setup, Notices& notices) {
    bool quotedCommands = false;
    for (auto& [key, value] : setup) {
        if (key.ends_with(".kernel_command_line")) {
            value = timingParameters(value);
        } else if (isCommandKey(key.ends_with(".after") ? key.substr(0, key.rfind('.')) : key) &&
                   !digestIn(value) && value != notKept) {
            // What was hidden then is missing from the text, so its digest would match no other.
            value = value.find("(hidden)") != nowhere ? std::string(notKept) : commandRecord(value);
            quotedCommands = true;
        }
    }
    for (Notice& notice : notices) {
        const std::string before = notice.text;
        withholdQuotation(notice.text);
        quotedCommands = quotedCommands || notice.text != before;
    }
    // It was a long hash of the commands' text.
    if (quotedCommands) {
        setup.erase("plan_fingerprint");
    }
}

} // namespace takt::format_1

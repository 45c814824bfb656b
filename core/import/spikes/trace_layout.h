#pragma once

#include "capture/bytes.h"

#include <map>
#include <string>
#include <vector>

namespace takt {

/// How one kernel lays out its trace, and what its functions are called.
class TraceLayout {
public:
    struct Field {
        std::size_t offset = 0;
        std::size_t size = 0;
        /// It only says where in the event its text is.
        bool isElsewhere = false;
    };
    struct Format {
        std::string name;
        std::map<std::string, Field, std::less<>> fields;

        /// 0 or empty if the event has no such field, or is too short.
        std::int64_t number(Bytes event, std::string_view field) const;
        std::string text(Bytes event, std::string_view field) const;
    };

    /// `formats` is events/header_page and then events' `format` files; `symbols` is lines of
    /// /proc/kallsyms.
    TraceLayout(std::string_view formats, std::string_view symbols);

    const Format& page() const { return page_; }
    /// Null if it is not known.
    const Format* event(std::int64_t id) const;
    /// Empty if it is not known.
    std::string functionAt(std::uint64_t address) const;

private:
    Format page_;
    std::map<std::int64_t, Format> events_;
    std::vector<std::pair<std::uint64_t, std::string>> symbols_;
};

} // namespace takt

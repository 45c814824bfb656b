#include "core/lab/device/guard_messages.h"

#include "core/lab/device/command.h"
#include "core/model/units.h"

#include <endian.h>

#include <cstring>

namespace takt::lab {
namespace {

constexpr std::size_t wordBytes = 4;

std::string word(std::size_t value) {
    const std::uint32_t little = htole32(static_cast<std::uint32_t>(value));
    return {reinterpret_cast<const char*>(&little), wordBytes};
}

std::uint32_t wordAt(std::string_view bytes, std::size_t index) {
    std::uint32_t little = 0;
    std::memcpy(&little, bytes.data() + index * wordBytes, wordBytes);
    return le32toh(little);
}

} // namespace

Greeting parseGreeting(const std::string& line) {
    Words facts = wordsOf(line);
    facts.resize(7);
    // The x keeps its place where the shell has no `ulimit -r`.
    const std::string limit = facts[2].erase(0, 1);
    return {.machine = facts[0],
            .root = facts[1] == "0",
            .fifoLimit = limit == "unlimited" ? INT64_MAX : wholeNumber(limit).value_or(0),
            .clientAddress = facts[3],
            .serverAddress = facts[5]};
}

std::string guardRequest(takt_guard_request request, RequestId id, const std::string& bytes) {
    return word(request) + word(wordBytes + bytes.size()) + word(static_cast<std::size_t>(id)) +
           bytes;
}

bool takeGuardReplies(std::string& output, std::map<RequestId, News>& news) {
    std::string_view rest = output;
    while (rest.size() >= 3 * wordBytes) {
        const std::uint32_t type = wordAt(rest, 0);
        const std::size_t length = wordAt(rest, 1);
        if (type < TAKT_TELL_HELLO || type > TAKT_TELL_DONE ||
            length < (type == TAKT_TELL_DONE ? 2 : 1) * wordBytes ||
            length > TAKT_GUARD_MAX_BODY_BYTES + wordBytes) {
            return false;
        }
        if (rest.size() < 2 * wordBytes + length) {
            break;
        }
        News& own = news[RequestId{wordAt(rest, 2)}];
        const std::string_view body = rest.substr(3 * wordBytes, length - wordBytes);
        if (type == TAKT_TELL_DONE) {
            own.status = static_cast<int>(wordAt(body, 0));
        } else if (type == TAKT_TELL_HELLO) {
            own = {std::string(body), {}, 0};
        } else {
            (type == TAKT_TELL_OUTPUT ? own.out : own.err) += body;
        }
        rest.remove_prefix(2 * wordBytes + length);
    }
    output.erase(0, output.size() - rest.size());
    return true;
}

} // namespace takt::lab

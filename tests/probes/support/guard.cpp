#include "tests/probes/support/guard.h"

#include "tests/probes/support/frame.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace takt::test {
namespace {

std::string u32(std::size_t value) {
    return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
            static_cast<char>(value >> 24)};
}

void expect(bool condition, const char* rule) {
    if (!condition) {
        throw std::runtime_error(std::string("the guard breaks a rule: ") + rule);
    }
}

} // namespace

bool Device::available() {
    return geteuid() != 0 || runProgram("unshare", {"--map-user=1000", "true"}).status == 0;
}

Words Device::asPlainUser() const {
    return (geteuid() == 0 ? Words{"unshare", "--map-user=1000"} : Words{}) +
           Words{"env", "XDG_RUNTIME_DIR=" + folder_.path().string()};
}

Words Device::guard(const Words& options) const {
    return asPlainUser() + Words{programPath("takt-probe"), "guard"} + options;
}

bool Device::hasJournal() const {
    const std::filesystem::directory_iterator files(folder_ / "taktlab");
    return std::any_of(begin(files), end(files),
                       [](const auto& file) { return file.path().extension() != ".lock"; });
}

Words Device::note(const std::string& word) const {
    return {"sh", "-c", R"(printf '%s ' "$0" >> "$1")", word, folder_ / "notes"};
}

std::string Device::notes() const {
    return std::filesystem::exists(folder_ / "notes") ? readFile(folder_ / "notes") : "";
}

void Guard::ask(std::uint32_t type, std::uint32_t id, std::string_view bytes) const {
    write(u32(type) + u32(4 + bytes.size()) + u32(id) + std::string(bytes));
}

void Guard::ask(std::uint32_t type, std::uint32_t id, const Words& words) const {
    std::string bytes;
    for (const std::string& word : words) {
        bytes += word + '\0';
    }
    ask(type, id, bytes);
}

bool Guard::readReply() {
    if (hello_.empty()) {
        expect(read(TAKT_GUARD_MAGIC_BYTES) == TAKT_GUARD_MAGIC, "the magic is first");
    }
    const std::string head = read(12);
    if (head.empty()) {
        return false;
    }
    const std::uint64_t type = littleEndian(head.substr(0, 4));
    const std::uint64_t length = littleEndian(head.substr(4, 4));
    const auto id = static_cast<std::uint32_t>(littleEndian(head.substr(8)));
    expect(length >= 4 && length <= TAKT_GUARD_MAX_BODY_BYTES, "a body is within the limits");
    expect(hello_.empty() == (type == TAKT_TELL_HELLO), "hello is first");
    expect(!isDone(id), "nothing follows DONE");
    const std::string body = read(length - 4);
    if (type == TAKT_TELL_HELLO) {
        hello_ = parseFacts(body);
    } else if (type == TAKT_TELL_DONE) {
        open_[id].status = static_cast<int>(littleEndian(body));
        done_.insert(open_.extract(id));
    } else {
        (type == TAKT_TELL_OUTPUT ? open_[id].out : open_[id].err) += body;
    }
    return true;
}

void Guard::readUntil(const std::function<bool()>& condition) {
    while (!condition()) {
        expect(readReply(), "each request gets its reply");
    }
}

const Facts& Guard::hello() {
    readUntil([&] { return !hello_.empty(); });
    return hello_;
}

Finished Guard::await(std::uint32_t id) {
    readUntil([&] { return isDone(id); });
    return done_.at(id);
}

pid_t Guard::startScript(std::uint32_t id, const std::string& script) {
    ask(TAKT_ASK_START, id, Words{"sh", "-c", script});
    readUntil([&] { return open_[id].out.find('\n') != std::string::npos; });
    return std::stoi(open_[id].out);
}

Finished Guard::ending() {
    while (readReply()) {
    }
    return {.status = exitStatus(), .err = open_[0].err};
}

bool isRunning(pid_t pid) {
    std::string line;
    std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), line);
    return !line.empty() && line.find(") Z ") == std::string::npos;
}

} // namespace takt::test

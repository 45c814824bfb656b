#include "core/lab/device/device.h"

#include "core/import/recording.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace takt::lab {
namespace {

constexpr int noSuchProgram = 127;

std::string packageOf(const std::string& program) {
    static const std::map<std::string, std::string> packages{{"tc", "iproute2"},
                                                             {"ip", "iproute2"},
                                                             {"ptp4l", "linuxptp"},
                                                             {"phc2sys", "linuxptp"},
                                                             {"chrt", "util-linux"}};
    const auto found = packages.find(program);
    return found != packages.end() ? found->second : program;
}

std::string missingTool(const std::string& program) {
    return fmt::format("{} is not installed there. Install the package {}.", program,
                       packageOf(program));
}

} // namespace

Device::Device(DevicePlan plan, const Privilege& privilege, const std::filesystem::path& programs,
               const Progress& progress)
    : plan_(std::move(plan)) {
    Login login = logIn(plan_, privilege, programs, progress);
    root_ = login.root;
    clientAddress_ = login.clientAddress;
    serverAddress_ = login.serverAddress;
    link_ = std::make_shared<GuardLink>(plan_, std::move(login));
    KeyValues hello = parseKeyValues(link_->await(GuardLink::hello, patience(), progress).out);
    if (hello.contains("busy")) {
        fail("another run is using it. Wait for that to end; after a cut link, it ends when its "
             "lease runs out.");
    }
    if (hello.contains("error")) {
        fail(hello["error"]);
    }
    probePath_ = hello["probe"];
    leftoverSteps_ = static_cast<int>(leadingNumber(hello["leftover"]).value_or(0));
}

Clock::duration Device::patience() const {
    return std::chrono::nanoseconds(plan_.lease) + std::chrono::seconds(20);
}

CommandResult Device::attempt(const Words& words) {
    return link_->await(link_->ask(TAKT_ASK_START, words), patience());
}

std::string Device::run(const Words& words) {
    CommandResult result = attempt(words);
    if (result.status != 0) {
        fail(describeFailure(words, result));
    }
    return std::move(result.out);
}

std::optional<std::string> Device::read(const std::string& path) {
    const CommandResult result = attempt({"cat", path});
    return result.status == 0 ? std::optional(trimmed(result.out)) : std::nullopt;
}

KeyValues Device::clocks(const std::optional<std::string>& interface) {
    return parseKeyValues(
        run(probe(interface ? Words{"clocks", "--interface", *interface} : Words{"clocks"})));
}

std::int64_t Device::wholeValue(const KeyValues& said, const std::string& key) const {
    const std::optional<std::int64_t> value =
        said.contains(key) ? leadingNumber(said.at(key)) : std::nullopt;
    if (!value) {
        fail(fmt::format("`takt-probe clocks` could not read {} there.", key));
    }
    return *value;
}

std::vector<std::string> Device::missingTools(const Words& programs) {
    constexpr const char* absent =
        R"(for tool; do type "$tool" >/dev/null 2>&1 || echo "$tool"; done)";
    std::vector<std::string> sentences;
    if (!programs.empty()) {
        std::ranges::transform(wordsOf(run(script(absent, programs))),
                               std::back_inserter(sentences), missingTool);
    }
    return sentences;
}

void Device::remember(const Words& undoStep) {
    const CommandResult result = link_->await(link_->ask(TAKT_ASK_REMEMBER, undoStep), patience());
    if (result.status != 0) {
        fail("its guard cannot note how to undo a change, so none was made: " +
             squeezed(result.err));
    }
}

void Device::forgetLastStep() {
    link_->await(link_->ask(TAKT_ASK_FORGET), patience());
}

std::vector<std::string> Device::undo() {
    return linesOf(link_->await(link_->ask(TAKT_ASK_UNDO), 3 * patience()).err);
}

void Device::fail(const std::string& what) const {
    throw SystemError(fmt::format("{}: {}", plan_.name, what));
}

std::string Device::describeFailure(const Command& command, const CommandResult& result) {
    if (result.status == noSuchProgram && command.words[0] != "sh") {
        return missingTool(command.words[0]);
    }
    const std::string said = squeezed(result.err).substr(0, 600);
    return fmt::format("`{}` failed with status {}{}{}{}", command.shown, result.status,
                       said.empty() ? "" : ": ", said, said.ends_with('.') ? "" : ".");
}

} // namespace takt::lab

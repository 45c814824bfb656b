#include "tests/lab/support/ssh_lab.h"

#include <cstdio>

namespace takt::test {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace

SshLab::SshLab() {
    const std::filesystem::path wrappers = binaryDir() / "tests/lab/wall-clock/bin";
    // Without the guest's wrapper, ssh would look for these hosts on the real network.
    if (!exists(wrappers / "ssh")) {
        throw std::runtime_error("the wall-clock guest is not running: use ctest");
    }
    const char* path = std::getenv("PATH");
    setenv("PATH", (wrappers.string() + ":" + (path != nullptr ? path : "")).c_str(), 1);
}

std::string SshLab::on(const std::string& host, const std::string& command) {
    const Finished finished = runProgram("ssh", {host, command});
    if (finished.status != 0) {
        throw std::runtime_error(command + ": " + finished.err);
    }
    return finished.out;
}

std::string SshLab::plan(const std::string& more, const std::string& host,
                         const std::string& interface) const {
    const std::map<std::string, std::string> spareNics{
        {"eth0", "10.0.10.2"}, {"eth1", "10.0.11.2"}, {"eth2", "10.0.12.2"}};
    std::string text = "name = 'trial'\norigin = 'emulated'\n"
                       "devices.listener = { ssh = 'listener', interface = 'v1' }\n"
                       "devices.talker = { ssh = '" +
                       host + "', interface = '" + interface +
                       "', lease = '8s' }\n"
                       "[test]\nkind = 'periodic'\nsender = 'talker'\n";
    const Words defaults = interface == "v0"
                               ? Words{"address = '192.0.2.2:7788'", "receiver = 'listener'"}
                               : Words{"address = '" + spareNics.at(interface) + ":9'"};
    for (const std::string& line :
         defaults + Words{"period = '20ms'", "count = 100", "priority = 3"}) {
        if (("\n" + more.substr(0, more.find("\n["))).find("\n" + line.substr(0, line.find('='))) ==
            std::string::npos) {
            text += line + "\n";
        }
    }
    return file("plan.toml", text + more);
}

std::string SshLab::shippedPlan(const std::string& name) const {
    std::string text = readFile(binaryDir() / "share/taktlab/plans" / name);
    const std::vector<std::pair<std::string, std::string>> changes{
        {"root@talker", "talker"},
        {"enp2s0", "v0"},
        {"offload = true", "offload = false"},
        {"\nphc2sys =", "\n# phc2sys ="},
        {"\ntuning.talker.phc2sys =", "\n# phc2sys ="},
        {"\nstamps =", "\n# stamps ="},
        {"\nmethod = \"tap-file\"",
         "\ndevice = 'listener'\n[devices.listener]\nssh = 'listener'\ninterface = 'v1'"},
        {"count = 60000", "count = 100"},
        {"\"1ms\"", "\"20ms\""},
        {"\"400us\"", "\"15ms\""},
        {"\"150us\"", "\"4ms\""}};
    for (const auto& [from, to] : changes) {
        text = replaced(text, from, to);
    }
    return file(name, "origin = 'emulated'\n" + text);
}

std::string
SshLab::changedPlan(const std::string& name,
                    const std::vector<std::pair<std::string, std::string>>& changes) const {
    std::string text = readFile(binaryDir() / "share/taktlab/plans" / name);
    for (const auto& [from, to] : changes) {
        if (text.find(from) == std::string::npos) {
            throw std::runtime_error("the plan no longer has " + from);
        }
        text = replaced(text, from, to);
    }
    return file(name, "origin = 'emulated'\n" + text);
}

nlohmann::json SshLab::runOf(const std::string& planPath, int status) const {
    const Finished finished = run({"run", planPath, "--json"});
    const auto printed = nlohmann::json::parse(finished.out, nullptr, false);
    if (finished.status != status || !printed.contains("runs") || printed["runs"].empty()) {
        throw std::runtime_error("status " + std::to_string(finished.status) + ": " + finished.err);
    }
    return json({"show", printed["runs"][0]["id"].dump()});
}

std::string SshLab::refusal(const std::string& planPath) const {
    const Finished finished = run({"run", planPath});
    if (finished.status != 3) {
        throw std::runtime_error("status " + std::to_string(finished.status) + ": " + finished.err);
    }
    return finished.err;
}

std::unique_ptr<Background> SshLab::start(const std::string& planPath) const {
    auto takt = std::make_unique<Background>(
        Words{programPath("takt"), "run", planPath, "--json", "--workspace", workspace()});
    waitUntil([&] {
        return takt->errorsSoFar().find("Running") != std::string::npos ||
               takt->errorsSoFar().find("takt:") != std::string::npos;
    });
    if (takt->errorsSoFar().find("Running") == std::string::npos) {
        throw std::runtime_error(takt->errorsSoFar());
    }
    waitUntil([&] {
        return std::filesystem::exists(workspace()) && json({"list"})["runs"][0]["frames"] > 0;
    });
    return takt;
}

Meddling::~Meddling() {
    try {
        SshLab::on("talker", undo_);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
}

std::string tuning(const Words& lines) {
    std::string text = "\n[tuning.talker]\n";
    for (const std::string& line : lines) {
        text += line + "\n";
    }
    return text;
}

} // namespace takt::test

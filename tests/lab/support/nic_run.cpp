#include "tests/lab/support/nic_run.h"

#include <sys/timex.h>

#include <cstdlib>
#include <sstream>

namespace takt::test {

NicRun::NicRun(std::string name) : name_(std::move(name)) {
    // A write-ahead log is left where takt was killed.
    for (const std::string ending : {"", "-wal"}) {
        if (exists(result(".taktlab" + ending))) {
            std::filesystem::copy_file(result(".taktlab" + ending), workspace() + ending);
        }
    }
}

std::filesystem::path NicRun::result(const std::string& suffix) const {
    return binaryDir() / "tests/lab/nic-results" / (name_ + suffix);
}

std::vector<TrueFrame> NicRun::truth(std::optional<int> udpPort) const {
    constexpr int talkersPort = 2;
    std::vector<TrueFrame> frames;
    std::istringstream lines(text(".truth"));
    int tapPort = 0;
    int port = 0;
    for (TrueFrame frame; lines >> tapPort >> frame.tapNs >> frame.nicNs >> frame.queue >> port;) {
        ++frame.packet;
        if (tapPort == talkersPort && port == udpPort.value_or(port)) {
            frames.push_back(frame);
        }
    }
    return frames;
}

std::string NicRun::findings(const std::string& check) const {
    std::string lines;
    const nlohmann::json all = printed()["findings"];
    for (const nlohmann::json& each : all) {
        if (each["check"] == check) {
            lines += each["level"].get<std::string>() + ": " + each["title"].get<std::string>() +
                     ": " + each["evidence"].get<std::string>() + " " + each["fix"].dump() + "\n";
        }
    }
    return lines;
}

NicRun::State NicRun::state(const std::string& suffix) const {
    State values;
    std::istringstream lines(text(suffix));
    for (std::string line; std::getline(lines, line);) {
        values[line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
    }
    return values;
}

std::vector<std::string> NicRun::leftChanged(std::int64_t driftNs) const {
    const State before = state(".before");
    const State after = state(".after");
    std::vector<std::string> changed;
    const auto compare = [&](const std::string& key, bool same) {
        if (!same) {
            changed.push_back(key + ": " + before.at(key) + ", then " + after.at(key));
        }
    };
    for (const char* key :
         {"qdiscs", "ethtool", "link", "processes", "stamping", "far_stamping", "phc_frequency",
          "far_phc_frequency", "tai_offset_s", "clock_rate_ppb"}) {
        compare(key, before.at(key) == after.at(key));
    }
    for (const char* key : {"phc_minus_tai_ns", "far_phc_minus_tai_ns", "boot_time_ns"}) {
        compare(key, std::abs(std::stoll(before.at(key)) - std::stoll(after.at(key))) <= driftNs);
    }
    // The kernel sets STA_UNSYNC by itself.
    const auto status = [](const State& state) {
        const std::string& discipline = state.at("discipline");
        return std::stoi(discipline.substr(discipline.find(',', discipline.find(',') + 1) + 1)) &
               ~STA_UNSYNC;
    };
    compare("discipline", status(before) == status(after));
    return changed;
}

std::vector<std::string> codesOf(const nlohmann::json& run) {
    std::vector<std::string> codes;
    for (const nlohmann::json& notices : {run["notices"], run["measurements"][0]["notices"]}) {
        for (const nlohmann::json& each : notices) {
            if (std::ranges::count(codes, each["code"].get<std::string>()) == 0) {
                codes.push_back(each["code"]);
            }
        }
    }
    return codes;
}

} // namespace takt::test

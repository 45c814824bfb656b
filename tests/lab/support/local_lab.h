// Plans on this machine, each in a network namespace of its own.
#pragma once

#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/takt.h"

namespace takt::test {

struct LocalLab : Takt {
    /// `more` goes on in [test].
    std::string plan(const std::string& more) const {
        return file("plan.toml", "name = 'trial'\ndevices.here.local = true\n[test]\nkind = "
                                 "'periodic'\nsender = 'here'\n"
                                 "address = '127.0.0.1:7788'\nperiod = '1ms'\n" +
                                     more);
    }
    std::string roundTrips(const std::string& more, const std::string& top = "") const {
        return file("plan.toml", top +
                                     "\nname = 'trial'\ndevices.here.local = true\n[test]\n"
                                     "kind = 'round-trip'\nclient = 'here'\nperiod = '1ms'\n"
                                     "address = '127.0.0.1:7788'\n" +
                                     more);
    }
    Background start(const Words& words) const {
        return Background(Words{programPath("takt")} + words +
                          Words{"--json", "--workspace", workspace()});
    }
};

inline void awaitWords(const Background& takt, const std::string& words) {
    waitUntil([&] { return takt.errorsSoFar().find(words) != std::string::npos; });
}

} // namespace takt::test

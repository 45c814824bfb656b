#pragma once

#include "core/store/workspace.h"
#include "tests/app/window.h"
#include "tests/support/captures.h"

namespace takt::test {

/// The window over generated runs.
struct StockedWindow : Window {
    /// One frame of them, in the middle, is so late.
    static Records spiked(std::int64_t count, std::int64_t lateNs) {
        return probeRecords(count,
                            [=](std::int64_t n) { return n == count / 2 ? lateNs : n % 4 * 5; });
    }

    void store(const std::string& name, const Records& records, const KeyValues& tags = {},
               const std::optional<CampaignPlace>& campaign = {}) const {
        const std::string file = folder / "capture";
        writeFile(file, pcapFile(records));
        Run run = workbench.import({&file, 1}, {}, {name, tags, Origin::generated}).at(0);
        if (campaign) {
            Workspace workspace = Workspace::openOrCreate(workbench.path());
            run.campaign = campaign;
            RunData data{run, workspace.tracks(*run.id)};
            workspace.save({&data, 1});
        }
    }

    std::vector<std::string> names() {
        std::vector<std::string> all;
        for (const QModelIndex& run : listed()) {
            all.push_back(run.data().toString().toStdString());
        }
        return all;
    }
};

} // namespace takt::test

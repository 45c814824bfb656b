#pragma once

#include "core/model/progress.h"
#include "core/model/spill/spill_list.h"

#include <functional>
#include <queue>

namespace takt {

/// Stable, and in a few MB whatever the length: sorts it in stretches, and merges those.
template <typename Value, typename Key>
void sortBy(SpillList<Value>& list, Key key, const Progress& progress = {}) {
    constexpr std::size_t stretchValues = (std::size_t{8} << 20) / sizeof(Value);
    if (std::ranges::is_sorted(list, {}, key)) {
        return;
    }
    const std::size_t count = list.size();
    SpillList<Value> stretches;
    for (std::size_t first = 0; first < count; first += stretchValues) {
        progress.throwIfCancelled();
        std::vector<Value> scratch;
        const auto part = list.view(first, std::min(stretchValues, count - first), scratch);
        std::vector<Value> values(part.begin(), part.end());
        std::ranges::stable_sort(values, {}, key);
        stretches.add(values);
    }
    list = {};

    // Of equal keys, the one that stood first comes first.
    using Next =
        std::pair<std::remove_cvref_t<std::invoke_result_t<Key, const Value&>>, std::size_t>;
    std::priority_queue<Next, std::vector<Next>, std::greater<>> lowest;
    std::vector<typename SpillList<Value>::Reader> readers;
    for (std::size_t first = 0; first < count; first += stretchValues) {
        lowest.emplace(std::invoke(key, readers.emplace_back(stretches)[first]), first);
    }
    while (!lowest.empty()) {
        const std::size_t index = lowest.top().second;
        lowest.pop();
        auto& reader = readers[index / stretchValues];
        list.add(reader[index]);
        if (const std::size_t next = index + 1; next % stretchValues != 0 && next < count) {
            lowest.emplace(std::invoke(key, reader[next]), next);
        }
        if (list.size() % stretchValues == 0) {
            progress.throwIfCancelled();
        }
    }
}

} // namespace takt

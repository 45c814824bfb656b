#include "core/model/recipe.h"

#include "core/model/words.h"

namespace takt {
namespace {

const Vocabulary<Stage> stageKeys{{"wakeup", Stage::wakeup},   {"system_call", Stage::systemCall},
                                  {"qdisc", Stage::qdisc},     {"driver", Stage::driver},
                                  {"wire", Stage::wire},       {"network", Stage::network},
                                  {"request", Stage::forward}, {"turnaround", Stage::turnaround},
                                  {"reply", Stage::reverse}};

} // namespace

std::string stageKey(Stage stage) {
    return wordFor(stage, stageKeys);
}

std::string stageTitle(Stage stage, bool timedAtNic) {
    static const Vocabulary<Stage> titles{{"Wake-up latency", Stage::wakeup},
                                          {"System call", Stage::systemCall},
                                          {"Qdisc", Stage::qdisc},
                                          {"Driver", Stage::driver},
                                          {"Wire", Stage::wire}};
    return stage == Stage::wire && !timedAtNic ? "Driver and wire" : wordFor(stage, titles);
}

Stage parseStage(std::string_view key) {
    return oneOf(key, stageKeys);
}

const DifferenceRecipe* Recipe::difference() const {
    const auto* replies = as<ReplyRecipe>();
    return replies != nullptr ? &replies->difference : as<DifferenceRecipe>();
}

std::optional<Stage> Recipe::stage() const {
    return difference() != nullptr ? difference()->stage : std::nullopt;
}

} // namespace takt

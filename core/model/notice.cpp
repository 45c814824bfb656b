#include "core/model/notice.h"

namespace takt {

Notice note(std::string_view code, std::string text) {
    return {std::string(code), Notice::Effect::note, std::move(text)};
}

Notice doubt(std::string_view code, std::string text) {
    return {std::string(code), Notice::Effect::doubt, std::move(text)};
}

std::vector<std::string> textsOf(std::span<const Notice> notices) {
    std::vector<std::string> texts;
    texts.reserve(notices.size());
    for (const Notice& each : notices) {
        texts.push_back(each.text);
    }
    return texts;
}

} // namespace takt

#include "core/model/utf8.h"

#include "core/model/json.h"

namespace takt {

std::string validUtf8(const std::string& text) {
    return Json::parse(jsonText(text)).get<std::string>();
}

} // namespace takt

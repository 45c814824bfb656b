#pragma once

#include <functional>

namespace takt::cli {

/// Does work that draws. Off screen even where there is a display, so that a figure is the same
/// everywhere.
void offScreen(const std::function<void()>& work);

} // namespace takt::cli

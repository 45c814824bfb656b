// Each of these returns at once.
#pragma once

#include "core/lab/watch.h"
#include "core/workbench/attach.h"

class QWidget;

namespace takt::gui {

void askWhatToWatch(QWidget* parent, const std::function<void(const lab::WatchOptions&)>& chosen);

using RecordingChosen = std::function<void(const std::vector<std::string>&, const AttachOptions&)>;
void askForRecording(QWidget* parent, const RecordingChosen& chosen);

} // namespace takt::gui

#pragma once

#include "core/data/leaks.h"

#include <functional>

class QWidget;

namespace cairn {

/// Asks which of the leaks to leave out, and hands over their columns. It is not called if the user cancels.
void askAboutLeaks(QWidget* parent, const std::vector<Leak>& leaks, const std::string& target,
                   const std::function<void(const std::vector<std::string>& leftOut)>& proceed);

} // namespace cairn

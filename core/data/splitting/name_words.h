#pragma once

#include <string>
#include <string_view>

namespace cairn {

/// Whether one of these lower-case words stands alone in a column's name: "time" does in open_time, OpenTime and
/// "Time (s)", but not in overtime.
bool hasWord(const std::string& name, std::initializer_list<std::string_view> words);

} // namespace cairn

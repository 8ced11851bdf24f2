#include "core/platform/natural_order.h"

#include <cstring>

namespace cairn {

bool isNaturallyBefore(const std::string& first, const std::string& second) {
    return ::strverscmp(first.c_str(), second.c_str()) < 0;
}

} // namespace cairn

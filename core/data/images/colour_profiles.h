#pragma once

#include "core/data/images/picture.h"

#include <map>
#include <memory>
#include <mutex>

namespace cairn {

/// Turns colours into sRGB. It keeps the conversions, which are slow to prepare, and may be shared by threads.
class ColourProfiles {
public:
    /// Little CMS's transform.
    using Conversion = std::shared_ptr<void>;

    /// Null for a picture that is grey or sRGB, and where the profile is absent, damaged or for other channels.
    Conversion conversionFor(const Picture& picture);
    static void convert(Picture& picture, const Conversion& conversion);

private:
    std::mutex m_mutex;
    std::map<std::pair<std::int64_t, std::string>, Conversion> m_conversions;
};

} // namespace cairn

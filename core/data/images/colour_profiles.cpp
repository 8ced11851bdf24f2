#include "core/data/images/colour_profiles.h"

#include <lcms2.h>

namespace cairn {
namespace {

/// Profiles hold the time when they were made, so each image can have another.
constexpr std::size_t mostKept = 64;

ColourProfiles::Conversion prepare(const Picture& picture) {
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const Profile own(
        cmsOpenProfileFromMem(picture.profile.data(), static_cast<cmsUInt32Number>(picture.profile.size())),
        cmsCloseProfile);
    if (!own)
        return {};
    const Profile standard(cmsCreate_sRGBProfile(), cmsCloseProfile);
    const cmsUInt32Number layout = picture.channels == 4 ? TYPE_CMYK_8_REV | PLANAR_SH(1) : TYPE_RGB_8_PLANAR;
    void* const transform =
        cmsCreateTransform(own.get(), layout, standard.get(), TYPE_RGB_8_PLANAR, INTENT_PERCEPTUAL, 0);
    return transform ? ColourProfiles::Conversion(transform, cmsDeleteTransform) : nullptr;
}

} // namespace

ColourProfiles::Conversion ColourProfiles::conversionFor(const Picture& picture) {
    if (picture.channels == 1 || picture.profile.empty() ||
        picture.profile.find("sRGB IEC61966-2.1") != std::string::npos)
        return {};
    const std::scoped_lock lock(m_mutex);
    if (m_conversions.size() > mostKept)
        m_conversions.clear();
    const auto [entry, isNew] = m_conversions.try_emplace({picture.channels, picture.profile});
    if (isNew)
        entry->second = prepare(picture);
    return entry->second;
}

void ColourProfiles::convert(Picture& picture, const Conversion& conversion) {
    std::vector<std::uint8_t> planes(3 * picture.area());
    cmsDoTransform(conversion.get(), picture.planes.data(), planes.data(),
                   static_cast<cmsUInt32Number>(picture.area()));
    picture.channels = 3;
    picture.planes = std::move(planes);
}

} // namespace cairn

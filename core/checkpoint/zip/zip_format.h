#pragma once

#include <cstdint>
#include <string_view>

/// Constants of the zip format, as PKWARE's APPNOTE gives them.
namespace cairn::zip {

constexpr std::string_view localHeader = "PK\3\4";
constexpr std::string_view directoryEntry = "PK\1\2";
constexpr std::string_view directoryEnd = "PK\5\6";
constexpr std::string_view directoryEnd64 = "PK\6\6";
constexpr std::string_view directoryLocator64 = "PK\6\7";

constexpr std::uint16_t zip64Field = 1;
/// A field with all bits set says that the true number is in the zip64 field or record.
constexpr std::uint16_t overflow16 = 0xFFFF;
constexpr std::uint32_t overflow32 = 0xFFFFFFFF;

constexpr std::uint16_t stored = 0;
constexpr std::uint16_t deflated = 8;

} // namespace cairn::zip

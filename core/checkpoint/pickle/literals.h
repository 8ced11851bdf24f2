#pragma once

#include "core/base/value.h"

// The ways in which pickles spell numbers and text. Each throws an Error on nonsense.
namespace cairn {

/// An integer beyond 64 bits becomes the Object int('digits').
Value decimalInteger(std::string_view digits);
/// Little-endian two's complement, of any length.
Value binaryInteger(const Bytes& bytes);
double decimalFloat(std::string_view digits);

/// Protocol 0's bytes: in quotes, with backslash escapes.
std::string quotedString(std::string_view line);
/// Protocol 0's text: Latin-1, with escapes for other characters. Gives UTF-8.
std::string escapedUnicode(std::string_view line);

} // namespace cairn

#pragma once

#include "core/base/bytes.h"

#include <functional>
#include <string>

namespace cairn::reading {

/// Takes a block of UTF-8 and the fraction of the file read so far. Returns false to end the scan.
using BlockVisitor = std::function<bool(std::string_view text, double fraction)>;

/// Decodes a mapped file block by block, in `encoding` or, if that is empty, as its byte-order mark says or as UTF-8.
/// Other encodings are not guessed, since the same bytes are fair text in many. Throws an Error for a binary file.
void scanText(const Bytes& mappedFile, const std::string& encoding, const BlockVisitor& visit);

} // namespace cairn::reading

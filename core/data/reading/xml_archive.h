#pragma once

#include "core/base/bytes.h"

#include <functional>
#include <string>

class QXmlStreamReader;
struct zip;

namespace cairn::reading {

/// A zip archive of XML parts, which is what an .xlsx file is.
class XmlArchive {
public:
    /// Takes the reader at the start of an element, and the fraction of the part read. Returns false to end the scan.
    using ElementVisitor = std::function<bool(QXmlStreamReader& xml, double fraction)>;

    explicit XmlArchive(Bytes file);

    bool contains(const std::string& part) const;
    /// Streams through a part, unpacking as it goes. An absent part has no elements.
    void scan(const std::string& part, const ElementVisitor& visit) const;
    /// The part's text from the first `marker` on, or nothing. This is far quicker than a scan.
    std::string textFrom(const std::string& part, std::string_view marker) const;

private:
    Bytes m_file;
    std::shared_ptr<zip> m_archive;
};

} // namespace cairn::reading

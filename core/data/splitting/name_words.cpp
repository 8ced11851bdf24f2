#include "core/data/splitting/name_words.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace cairn {

bool hasWord(const std::string& name, std::initializer_list<std::string_view> words) {
    static const QRegularExpression word("[A-Z]?[a-z]+|[A-Z]+(?![a-z])");
    for (const QRegularExpressionMatch& found : word.globalMatch(QString::fromStdString(name)))
        if (std::ranges::find(words, lowercased(found.captured().toStdString())) != words.end())
            return true;
    return false;
}

} // namespace cairn

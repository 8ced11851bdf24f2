#include "core/data/images/part_name.h"

#include <QRegularExpression>

namespace cairn {

PartName::PartName(const Path& folder) {
    static const QRegularExpression wordBreak("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    static const QRegularExpression knownWord(
        "^(?:(?<train>train(?:ing|val)?)|(?<validation>val(?:id(?:ation)?)?|dev|eval(?:uation)?)|"
        "(?<test>test(?:ing)?|holdout|heldout)|(?<predict>pred(?:ict(?:ions?)?)?|unlabell?ed|inference))?"
        "(?<generic>(?:data|dataset|set|image|img|file|folder|dir|split|part|fold|batch)s?)?$");
    for (const QString& word : QString::fromStdString(folder.filename()).split(wordBreak, Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = knownWord.match(word.toLower());
        if (!match.hasMatch() && word.size() > 1)
            subject += word.toLower().toStdString();
        for (const auto& [group, meant] :
             {std::pair{"train", ImagePart::Train}, {"validation", ImagePart::Validation}, {"test", ImagePart::Test}})
            if (!part && !match.captured(group).isEmpty())
                part = meant;
        isGeneric |= !match.captured("generic").isEmpty();
        isToPredict |= !match.captured("predict").isEmpty();
    }
    isGeneric &= !part && subject.empty();
    if (const auto exact = imagePartNamed(folder.filename().native())) {
        part = exact;
        form = Form::Exact;
    } else if (part && subject.empty()) {
        form = Form::Plain;
    }
}

} // namespace cairn

#include "widgets/experiment/leak_question.h"

#include "core/base/lists.h"
#include "widgets/base/question.h"
#include "widgets/base/strings.h"

#include <QCheckBox>

namespace cairn {

void askAboutLeaks(QWidget* parent, const std::vector<Leak>& leaks, const std::string& target,
                   const std::function<void(const std::vector<std::string>&)>& proceed) {
    auto* question = new Question(
        parent, Question::tr("The target is given away"),
        Question::tr("%1\n\nA network that sees this will score well on %2 without learning anything of use. Keep a "
                     "column only if you will know it when you predict.")
            .arg(linesText(mapped(leaks, &Leak::describe)), qs(inQuotes(target))),
        Question::tr("Train"));
    std::vector<std::pair<std::string, const QCheckBox*>> boxes;
    for (const Leak& leak : leaks) {
        for (const std::string& column : leak.columns) {
            auto* box = new QCheckBox(Question::tr("Leave out %1").arg(asButtonText(qs(inQuotes(column)))));
            box->setChecked(true);
            question->addField({}, box);
            boxes.emplace_back(column, box);
        }
    }
    question->ask([=] {
        std::vector<std::string> leftOut;
        for (const auto& [column, box] : boxes)
            if (box->isChecked())
                leftOut.push_back(column);
        proceed(leftOut);
    });
}

} // namespace cairn

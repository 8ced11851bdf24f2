#include "core/lesson/lesson.h"

#include "core/base/dotted_path.h"
#include "core/base/value_lists.h"
#include "core/experiment/toml.h"
#include "core/lesson/actions.h"
#include "core/platform/mapped_file.h"

#include <QDir>
#include <QResource>

#include <algorithm>

namespace cairn {
namespace {

/// A table of the lesson file, which knows its lines.
class Section {
public:
    Section(const TomlDocument& document, std::string file, Value table, std::string path)
        : m_document(document), m_file(std::move(file)), m_table(std::move(table)), m_path(std::move(path)) {}

    const Value& table() const { return m_table; }

    std::string place(std::string_view key = {}) const {
        const auto& lines = m_document.lines;
        const auto found = lines.contains(pathOf(key)) ? lines.find(pathOf(key)) : lines.find(m_path);
        return concat(m_file, ", line ", found == lines.end() ? 1 : std::max<std::int64_t>(1, found->second));
    }

    void allow(const std::vector<std::string>& keys) const {
        for (const auto& [key, value] : m_table.entries())
            if (std::ranges::count(keys, key.text()) == 0)
                throw Error(place(key.text()), ": there is no key ", inQuotes(key.text()), " here. ",
                            suggestion(key.text(), keys));
    }

    template <typename Read>
    auto read(std::string_view key, Read convert) const
        -> std::remove_cvref_t<std::invoke_result_t<Read, const Value&>> {
        try {
            const Value* value = m_table.find(key);
            return value ? std::invoke(convert, *value) : decltype(read(key, convert))();
        } catch (const Error& error) {
            throw Error(place(key), ": ", key, ": ", error.what());
        }
    }

    std::string text(std::string_view key) const { return std::string(trimmed(read(key, &Value::text))); }
    Phrase phrase(std::string_view key) const { return {text(key), place(key)}; }

    std::string required(std::string_view key) const {
        if (text(key).empty())
            throw Error(place(key), ": ", inQuotes(key), " is missing.");
        return text(key);
    }

    template <typename Item>
    std::vector<Item> each(std::string_view key, Item (*convert)(const Section&)) const {
        std::vector<Item> items;
        for (const Value& item : read(key, &Value::items)) {
            if (!item.getIf<Dict>())
                throw Error(place(key), ": ", key, " must be a list of tables, each under [[", key, "]].");
            items.push_back(convert({m_document, m_file, item, concat(pathOf(key), '.', items.size())}));
        }
        return items;
    }

private:
    std::string pathOf(std::string_view key) const { return key.empty() ? m_path : childPath(m_path, key); }

    const TomlDocument& m_document;
    std::string m_file;
    Value m_table;
    std::string m_path;
};

Control controlFrom(const Section& section) {
    section.allow({"name", "label", "labels", "values", "on"});
    Control control{section.required("name"), section.required("label"), section.read("labels", textsIn),
                    section.read("values", textsIn)};
    if (control.labels.size() != control.values.size())
        throw Error(section.place("labels"), ": there must be as many labels as values.");
    control.initial = control.values.empty() && section.read("on", &Value::flag) ? 1 : 0;
    return control;
}

Action actionFrom(const Section& section) {
    const std::string kind = section.required("kind");
    std::vector<std::string> kinds;
    for (const ActionKind& known : actionKinds()) {
        kinds.push_back(known.name);
        if (known.name != kind)
            continue;
        std::vector<std::string> keys = known.keys;
        keys.insert(keys.end(), {"kind", "name", "label"});
        section.allow(keys);
        return {kind, section.required("name"), section.table(), section.place()};
    }
    throw Error(section.place("kind"), ": there is no kind of action called ", inQuotes(kind), ". ",
                suggestion(kind, kinds));
}

Claim claimFrom(const Section& section) {
    section.allow({"if", "then", "else"});
    section.required("if");
    section.required("then");
    return {section.phrase("if"), section.phrase("then"), section.phrase("else")};
}

LessonStep stepFrom(const Section& section) {
    section.allow({"title", "text", "ask", "choices", "answer", "control", "do", "show", "claim", "fault", "fix"});
    LessonStep step{section.required("title"),
                    section.phrase("text"),
                    section.text("ask"),
                    section.read("choices", textsIn),
                    section.phrase("answer"),
                    section.each("control", controlFrom),
                    section.each("do", actionFrom),
                    section.read("show", textsIn),
                    section.each("claim", claimFrom),
                    section.text("fault"),
                    section.text("fix")};
    if (!step.choices.empty())
        section.required("answer");
    return step;
}

Lesson lessonFrom(const Path& path, std::string name) {
    const Bytes text = readLessonFile(path);
    if (text.size() > 1 << 20)
        throw Error(path.string(), " is too large to be a lesson: the limit is 1 MB.");
    const TomlDocument document = parseToml(text.text(), path.string());
    const Section root(document, path.string(), document.root, "");
    root.allow({"title", "summary", "own_data", "experiment", "step"});
    const std::vector<std::string> uses{"", "table", "two columns"};
    const auto use = std::ranges::find(uses, root.text("own_data"));
    if (use == uses.end())
        throw Error(root.place("own_data"), ": own_data must be \"table\" or \"two columns\".");
    const Value experiment = Value::dict(root.read("experiment", &Value::entries));
    Lesson lesson{std::move(name),
                  root.required("title"),
                  root.text("summary"),
                  path.parent_path(),
                  static_cast<Lesson::OwnData>(use - uses.begin()),
                  experimentFrom(experiment, path.parent_path(), root.place("experiment")),
                  root.each("step", stepFrom)};
    if (lesson.steps.empty())
        throw Error(root.place(), ": a lesson needs at least one [[step]].");
    return lesson;
}

} // namespace

std::vector<Lesson> builtinLessons() {
    std::vector<Lesson> lessons;
    // A file's name is its place in the order, a dash, and the lesson's name.
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name))
        lessons.push_back(lessonFrom(file.filePath().toStdString(), file.baseName().section('-', 1).toStdString()));
    return lessons;
}

Lesson loadLesson(const std::string& nameOrFile) {
    if (std::filesystem::is_regular_file(nameOrFile))
        return lessonFrom(std::filesystem::absolute(nameOrFile), Path(nameOrFile).stem().string());
    std::vector<std::string> names;
    for (Lesson& lesson : builtinLessons()) {
        names.push_back(lesson.name);
        if (lesson.name == nameOrFile || std::to_string(names.size()) == nameOrFile)
            return std::move(lesson);
    }
    throw Error("There is no lesson or file called ", inQuotes(nameOrFile), ". ", suggestion(nameOrFile, names));
}

Bytes readLessonFile(const Path& path) {
    return path.string().starts_with(':')
               ? Bytes::own(QResource(QString::fromStdString(path.string())).uncompressedData().toStdString())
               : mapFile(path, 1 << 20);
}

} // namespace cairn

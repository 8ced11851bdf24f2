#include "core/checkpoint/torchscript.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

struct ModuleClass {
    std::set<std::string> parameters;
    std::set<std::string> buffers;
};

/// From a line such as `__buffers__ = ["running_mean", "running_var", ]`.
void addQuotedNames(std::string_view line, std::set<std::string>& names) {
    std::istringstream stream{std::string(line)};
    for (std::string skipped, name; std::getline(stream, skipped, '"') && std::getline(stream, name, '"');)
        names.insert(name);
}

class Converter {
public:
    Converter(ZipArchive& archive, const std::string& folder) : m_archive(archive), m_code(folder + "code/") {}

    /// Nothing unless the value is a module.
    std::optional<Value> convert(const Value& value, const Value& constants = {}) {
        const auto* object = value.getIf<Object>();
        const ModuleClass* declared = object && object->state.getIf<Dict>() ? classNamed(object->type) : nullptr;
        if (!declared)
            return {};
        Dict parameters, buffers, modules, state;
        for (const auto& [key, attribute] : object->state.entries()) {
            const std::optional<Value> module = convert(attribute);
            Dict& group = module                                        ? modules
                          : declared->parameters.contains(keyText(key)) ? parameters
                          : declared->buffers.contains(keyText(key))    ? buffers
                                                                        : state;
            group.entries.emplace_back(key, module.value_or(attribute));
        }
        state.entries.insert(state.entries.end(),
                             {{"_parameters", parameters}, {"_buffers", buffers}, {"_modules", modules}});
        // Freezing moves a module's weights here.
        if (const auto* items = constants.getIf<Sequence>(); items && !items->items.empty())
            state.entries.emplace_back("constants", constants);
        return Object{object->type, object->arguments, std::move(state)};
    }

private:
    /// The class a.b.C is declared in the file a/b.py.
    const ModuleClass* classNamed(const std::string& type) {
        const std::string scope = type.substr(0, type.rfind('.'));
        std::string file = scope;
        std::ranges::replace(file, '.', '/');
        file = m_code + file + ".py";
        if (m_archive.contains(file) && m_filesRead.insert(file).second)
            readDeclarations(scope, m_archive.read(file));
        const auto found = m_classes.find(type);
        return found == m_classes.end() ? nullptr : &found->second;
    }

    void readDeclarations(const std::string& scope, const Bytes& code) {
        constexpr std::string_view opening = "class ";
        constexpr std::string_view closing = "(Module):";
        ModuleClass* current = nullptr;
        for (Cursor cursor(Bytes::own(std::string(code.text()) + '\n')); cursor.remaining() > 0;) {
            const std::string_view line = cursor.line();
            if (line.starts_with(opening) && line.ends_with(closing))
                current = &m_classes[concat(
                    scope, '.', line.substr(opening.size(), line.size() - opening.size() - closing.size()))];
            else if (current && line.starts_with("  __parameters__ ="))
                addQuotedNames(line, current->parameters);
            else if (current && line.starts_with("  __buffers__ ="))
                addQuotedNames(line, current->buffers);
        }
    }

    ZipArchive& m_archive;
    std::string m_code;
    std::set<std::string> m_filesRead;
    std::map<std::string, ModuleClass> m_classes;
};

} // namespace

Value asEagerModule(const Value& root, const Value& constants, ZipArchive& archive, const std::string& folder) {
    return Converter(archive, folder).convert(root, constants).value_or(root);
}

} // namespace cairn

# Writes the Python files below FOLDER into OUT, as the knownFiles() of evaluator/known_library.h.
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*.py")
set(rows "")
foreach(path IN LISTS paths)
    file(READ "${FOLDER}/${path}" text)
    string(APPEND rows "        {\"${path}\", R\"python(${text})python\"},\n")
endforeach()
file(WRITE "${OUT}" "#include <span>
#include <string_view>

namespace cairn::python {

std::span<const std::pair<std::string_view, std::string_view>> knownFiles() {
    static constexpr std::pair<std::string_view, std::string_view> files[]{
${rows}    };
    return files;
}

} // namespace cairn::python
")

#include "core/run/logs/foreign_log.h"

#include "core/base/error.h"
#include "core/base/parse_number.h"
#include "core/base/text.h"
#include "core/checkpoint/checkpoint.h"

#include <csv.h>

#include <algorithm>
#include <fcntl.h>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// The files in a folder and just below it, where `add_scalars` and checkpoint callbacks put theirs.
std::vector<Path> filesNear(const Path& folder) {
    std::vector<Path> files;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, unreadable), end;
         !unreadable && entry != end; entry.increment(unreadable)) {
        if (entry.depth() > 0)
            entry.disable_recursion_pending();
        if (std::error_code gone; entry->is_regular_file(gone))
            files.push_back(entry->path());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<std::vector<std::string>> csvRows(std::string_view text) {
    using Rows = std::vector<std::vector<std::string>>;
    Rows rows(1);
    csv_parser parser{};
    ::csv_init(&parser, 0);
    ::csv_parse(
        &parser, text.data(), text.size(),
        [](void* cell, std::size_t size, void* out) {
            static_cast<Rows*>(out)->back().emplace_back(static_cast<char*>(cell), size);
        },
        [](int, void* out) { static_cast<Rows*>(out)->emplace_back(); }, &rows);
    ::csv_free(&parser);
    rows.pop_back();
    return rows;
}

} // namespace

bool isLogFile(const Path& file) {
    return isEventFile(file) ||
           (file.extension() == ".csv" && mentions(file.stem().string(), {"metrics", "history", "log", "results"}));
}

bool tagNamesValidation(std::string_view tag) {
    return mentions(tag, {"val", "test", "dev"});
}

bool tagNamesLoss(std::string_view tag) {
    return mentions(tag, {"loss"});
}

std::size_t ForeignLog::parseCsv(std::string_view bytes, Cursor& cursor, std::vector<Scalar>& scalars) {
    const std::size_t whole = bytes.rfind('\n') + 1;
    for (const std::vector<std::string>& cells : csvRows(bytes.substr(0, whole))) {
        if (cursor.columns.empty()) {
            cursor.columns = cells;
            cursor.header = cursor.offset == 0 ? bytes.substr(0, bytes.find('\n') + 1) : "";
            continue;
        }
        const std::size_t count = std::min(cells.size(), cursor.columns.size());
        double step = ++cursor.rows;
        for (const std::string_view axis : {"epoch", "step"})
            for (std::size_t i = 0; i < count; ++i)
                if (lowercased(cursor.columns[i]) == axis)
                    step = parseNumber(cells[i]).value_or(step);
        for (std::size_t i = 0; i < count; ++i)
            if (const auto value = parseNumber(cells[i]);
                value && !cursor.columns[i].empty() && lowercased(cursor.columns[i]) != "step")
                scalars.push_back({cursor.columns[i], step, *value});
    }
    return whole;
}

bool ForeignLog::readOn(const Path& file, std::size_t size) {
    Cursor& cursor = m_cursors[file];
    if (size == cursor.offset || m_problems.contains(file))
        return false;
    std::vector<Scalar> scalars;
    try {
        const std::string bytes = File(file, O_RDONLY).read(cursor.offset, size - cursor.offset);
        cursor.offset += isEventFile(file) ? parseEvents(bytes, scalars) : parseCsv(bytes, cursor, scalars);
    } catch (const Error& error) {
        m_problems[file] = error.what();
    }
    const std::string prefix = file.parent_path() == m_folder ? "" : file.parent_path().filename().string() + '/';
    for (const Scalar& scalar : scalars) {
        if (!std::isfinite(scalar.step))
            continue;
        LoggedSeries& series = m_series[prefix + scalar.tag];
        // A script that was resumed goes back some steps, and every point is kept.
        const auto at = std::ranges::upper_bound(series.steps, scalar.step) - series.steps.begin();
        series.steps.insert(series.steps.begin() + at, scalar.step);
        series.values.insert(series.values.begin() + at, scalar.value);
        series.seconds.insert(series.seconds.begin() + at, scalar.seconds);
    }
    return !scalars.empty() || m_problems.contains(file);
}

bool ForeignLog::update() {
    std::vector<Path> files = filesNear(m_folder);
    // Lightning can write both kinds, with the same numbers.
    const bool hasEvents = std::ranges::any_of(files, isEventFile);
    std::erase_if(files, [&](const Path& file) { return hasEvents ? !isEventFile(file) : !isLogFile(file); });
    const auto sizeOf = [](const Path& file) {
        std::error_code gone;
        const std::uintmax_t size = fs::file_size(file, gone);
        return gone ? 0 : size;
    };
    // Lightning writes its CSV afresh when a new column appears.
    bool changed = std::ranges::any_of(m_cursors, [&](const auto& entry) {
        const auto& [file, cursor] = entry;
        if (!std::ranges::binary_search(files, file) || sizeOf(file) < cursor.offset)
            return true;
        return !cursor.header.empty() && File(file, O_RDONLY).read(0, cursor.header.size()) != cursor.header;
    });
    if (changed)
        *this = ForeignLog(m_folder);
    for (const Path& file : files)
        changed = readOn(file, sizeOf(file)) || changed;
    return changed;
}

std::optional<LoggedBest> ForeignLog::best() const {
    for (const Monitor monitor : {Monitor::Loss, Monitor::Accuracy}) {
        for (const auto& [tag, series] : m_series) {
            if (!tagNamesValidation(tag) || tag.ends_with("_step") ||
                !(monitor == Monitor::Loss ? tagNamesLoss(tag) : mentions(tag, {"acc"})))
                continue;
            Best best;
            for (std::int64_t i = 0; i < std::ssize(series.values); ++i)
                best.offer({.epoch = i + 1, .validation = {series.values[i], series.values[i]}}, monitor);
            if (best.epoch > 0)
                return LoggedBest{tag, monitor, series.steps[best.epoch - 1], best.value};
        }
    }
    return std::nullopt;
}

std::vector<Path> ForeignLog::checkpoints() const {
    std::vector<Path> files = filesNear(m_folder);
    std::erase_if(files, [](const Path& file) { return !hasCheckpointName(file); });
    return files;
}

} // namespace cairn

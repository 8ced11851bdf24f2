#include "core/run/logs/foreign_log.h"

#include "core/base/error.h"
#include "core/checkpoint/checkpoint.h"
#include "core/run/logs/event_file.h"
#include "core/run/logs/log_files.h"

#include <algorithm>

namespace cairn {
namespace {

using Kind = LogEntry::Kind;

/// Returns how many points it has lost.
std::int64_t goBack(LoggedSeries& series, const LogEntry& entry) {
    const auto end = entry.kind == Kind::AnotherScalar ? std::ranges::upper_bound(series.steps, entry.step)
                                                       : std::ranges::lower_bound(series.steps, entry.step);
    const std::int64_t lost = series.steps.end() - end;
    for (std::vector<double>* column : {&series.steps, &series.values, &series.seconds})
        column->resize(column->size() - lost);
    return lost;
}

MeasureName meaningOf(const std::string& tag, const std::string& prefix) {
    const auto flattened = [](std::string name) {
        std::ranges::replace(name, '/', '_');
        return name;
    };
    // add_scalars("Loss", {"val": x}) writes the tag "Loss" in the folder "Loss_val".
    if (flattened(prefix).starts_with(flattened(tag) + '_'))
        return MeasureName(prefix);
    MeasureName meaning(tag);
    if (meaning.rows == MeasureName::Rows::Unsaid)
        meaning.rows = MeasureName(Path(prefix).parent_path().filename().string()).rows;
    return meaning;
}

std::size_t sizeOf(const Path& file) {
    std::error_code gone;
    const std::uintmax_t size = std::filesystem::file_size(file, gone);
    return gone ? 0 : size;
}

} // namespace

void ForeignLog::take(const LogEntry& entry, const std::string& prefix) {
    if (!std::isfinite(entry.step))
        return;
    if (entry.kind == Kind::Restart) {
        for (auto& [name, series] : m_series)
            m_abandoned += series.prefix == prefix ? goBack(series, entry) : 0;
        std::erase_if(m_series, [](const auto& named) { return named.second.steps.empty(); });
        return;
    }
    auto named = m_series.find(prefix + entry.tag);
    if (named == m_series.end())
        named = m_series.emplace(prefix + entry.tag, LoggedSeries{prefix, meaningOf(entry.tag, prefix)}).first;
    LoggedSeries& series = named->second;
    // Some trainers log one number, such as the epoch, several times at a step.
    const bool isRepeat =
        !series.steps.empty() && series.steps.back() == entry.step && series.values.back() == entry.value;
    const std::int64_t lost = goBack(series, entry);
    m_abandoned += isRepeat ? 0 : lost;
    series.steps.push_back(entry.step);
    series.values.push_back(entry.value);
    series.seconds.push_back(entry.seconds);
}

bool ForeignLog::readOn(const Path& file, std::size_t size) {
    Cursor& cursor = m_cursors[file];
    if (size == cursor.offset || m_problems.contains(file))
        return false;
    std::vector<LogEntry> entries;
    try {
        const std::string bytes = File(file, File::Mode::Read).read(cursor.offset, size - cursor.offset);
        cursor.offset += isEventFile(file) ? parseEvents(bytes, entries) : cursor.csv.parse(bytes, entries);
    } catch (const Error& error) {
        m_problems[file] = error.what();
    }
    for (const LogEntry& entry : entries)
        take(entry, cursor.prefix);
    return !entries.empty() || m_problems.contains(file);
}

bool ForeignLog::update() {
    std::vector<Path> files = filesNear(m_folder);
    // Lightning can write both kinds, with the same numbers.
    const bool hasEvents = std::ranges::any_of(files, isEventFile);
    std::erase_if(files, [&](const Path& file) { return hasEvents ? !isEventFile(file) : !isLogFile(file); });
    const auto prefixOf = [&](const Path& file) {
        Path relative = file.lexically_relative(m_folder);
        return ((!hasEvents && files.size() > 1 ? relative.replace_extension() : relative.parent_path()) / "").string();
    };
    // Lightning writes its CSV afresh when a new column appears.
    bool changed = std::ranges::any_of(m_cursors, [&](const auto& entry) {
        const auto& [file, cursor] = entry;
        if (!std::ranges::binary_search(files, file) || sizeOf(file) < cursor.offset || prefixOf(file) != cursor.prefix)
            return true;
        const std::string& start = cursor.csv.start();
        return !start.empty() && File(file, File::Mode::Read).read(0, start.size()) != start;
    });
    if (changed)
        *this = ForeignLog(m_folder);
    for (const Path& file : files) {
        m_cursors.try_emplace(file, Cursor{prefixOf(file)});
        changed = readOn(file, sizeOf(file)) || changed;
    }
    return changed;
}

std::optional<LoggedBest> ForeignLog::best() const {
    std::optional<LoggedBest> chosen;
    // The shortest name is the whole loss, where there are also its parts.
    const auto rank = [](const LoggedBest& one) { return std::pair(one.monitor, one.tag.size()); };
    for (const auto& [tag, series] : m_series) {
        const MeasureName& meaning = series.meaning;
        if (meaning.rows != MeasureName::Rows::Validation || !meaning.measure || meaning.isOfBatches)
            continue;
        Best best;
        for (std::int64_t i = 0; i < std::ssize(series.values); ++i)
            best.offer({.epoch = i + 1, .validation = {series.values[i], series.values[i], series.values[i]}},
                       *meaning.measure);
        if (!best.exists())
            continue;
        if (const LoggedBest own{tag, *meaning.measure, series.steps[best.epoch - 1], best.value};
            !chosen || rank(own) < rank(*chosen))
            chosen = own;
    }
    return chosen;
}

std::vector<Path> ForeignLog::checkpoints() const {
    std::vector<Path> files = filesNear(m_folder);
    std::erase_if(files, [](const Path& file) { return !hasCheckpointName(file); });
    return files;
}

} // namespace cairn

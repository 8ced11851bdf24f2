#include "core/run/storage/metrics_file.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace cairn {
namespace {

template <typename Metrics>
auto fieldsOf(Metrics& metrics) {
    return std::array{&metrics.fit.loss,     &metrics.validation.loss,     &metrics.learningRate,  &metrics.seconds,
                      &metrics.fit.accuracy, &metrics.validation.accuracy, &metrics.validation.auc};
}

constexpr std::size_t fieldCount(MetricColumns columns) {
    return columns == MetricColumns::Losses ? 4 : columns == MetricColumns::Accuracies ? 6 : 7;
}

MetricColumns columnsOf(std::string_view header) {
    return header.ends_with("val_auc")        ? MetricColumns::Auc
           : header.ends_with("val_accuracy") ? MetricColumns::Accuracies
                                              : MetricColumns::Losses;
}

bool parseLine(std::string_view line, MetricColumns columns, EpochMetrics& metrics) {
    const char* const end = std::to_address(line.end());
    std::from_chars_result read = std::from_chars(std::to_address(line.begin()), end, metrics.epoch);
    for (std::size_t i = 0; i < fieldCount(columns); ++i) {
        if (read.ec != std::errc() || read.ptr == end || *read.ptr != ',')
            return false;
        read = std::from_chars(read.ptr + 1, end, *fieldsOf(metrics)[i]);
    }
    return read.ec == std::errc() && read.ptr == end;
}

} // namespace

std::string metricsHeader(MetricColumns columns) {
    return concat("epoch,fit_loss,val_loss,lr,seconds",
                  columns >= MetricColumns::Accuracies ? ",fit_accuracy,val_accuracy" : "",
                  columns >= MetricColumns::Auc ? ",val_auc" : "", '\n');
}

std::string metricsLine(const EpochMetrics& metrics, MetricColumns columns) {
    std::string line = std::to_string(metrics.epoch);
    for (std::size_t i = 0; i < fieldCount(columns); ++i)
        line.append(",").append(formatExact(*fieldsOf(metrics)[i]));
    return line + '\n';
}

std::string formatMetrics(std::span<const EpochMetrics> history, MetricColumns columns) {
    std::string text = metricsHeader(columns);
    for (const EpochMetrics& metrics : history)
        text += metricsLine(metrics, columns);
    return text;
}

History readMetrics(const Path& file) {
    if (!std::filesystem::exists(file))
        return {};
    const std::string contents = readFile(file);
    History history;
    MetricColumns columns = MetricColumns::Losses;
    std::string_view rest = contents;
    for (std::int64_t number = 1; rest.find('\n') != std::string_view::npos; ++number) {
        const std::string_view line = trimmed(rest.substr(0, rest.find('\n')));
        rest.remove_prefix(rest.find('\n') + 1);
        if (number == 1)
            columns = columnsOf(line);
        if (line.empty() || (number == 1 && line.ends_with(trimmed(metricsHeader(columns)))))
            continue;
        EpochMetrics metrics;
        if (!parseLine(line, columns, metrics) || (!history.empty() && metrics.epoch <= history.back().epoch))
            throw Error(file.string(), ", line ", number, ": this is not as Cairn wrote it: ", inQuotes(line),
                        ". Restore the file, or delete the lines from there on.");
        history.push_back(metrics);
    }
    return history;
}

const EpochMetrics* findEpoch(std::span<const EpochMetrics> history, std::int64_t epoch) {
    const auto found = std::ranges::lower_bound(history, epoch, {}, &EpochMetrics::epoch);
    return found != history.end() && found->epoch == epoch ? &*found : nullptr;
}

void trimAfter(History& history, std::int64_t epoch) {
    history.erase(std::ranges::upper_bound(history, epoch, {}, &EpochMetrics::epoch), history.end());
}

History sampleMetrics(const Path& file, std::size_t count) {
    if (!std::filesystem::exists(file))
        return {};
    File opened(file, File::Mode::Read);
    const std::size_t size = std::filesystem::file_size(file);
    const std::string start = opened.read(0, 128);
    const MetricColumns columns = columnsOf(trimmed(std::string_view(start).substr(0, start.find('\n'))));
    constexpr std::size_t twoLines = 400;
    const bool whole = size <= count * twoLines;
    History history;
    for (std::size_t i = 0; i < (whole ? 1 : count); ++i) {
        const std::string block =
            whole ? opened.read(0, size) : opened.read((size - twoLines) * i / (count - 1), twoLines);
        std::string_view rest = block;
        // The first line of a block is the header, or the end of another line.
        rest.remove_prefix(rest.find('\n') + 1);
        for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1))
            if (EpochMetrics metrics; parseLine(trimmed(rest.substr(0, end)), columns, metrics))
                history.push_back(metrics);
    }
    return history;
}

} // namespace cairn

#include "core/run/logs/event_file.h"

#include "core/base/error.h"

#include <isa-l/crc.h>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <bit>
#include <chrono>
#include <optional>

namespace cairn {
namespace {

using Wire = protozero::pbf_wire_type;

// Field numbers of TensorFlow's Event, Summary, Summary.Value, SummaryMetadata, SessionLog and TensorProto messages.
constexpr protozero::pbf_tag_type eventTime = 1, eventStep = 2, eventVersion = 3, eventSummary = 5, eventSession = 7;
constexpr protozero::pbf_tag_type summaryValue = 1;
constexpr protozero::pbf_tag_type valueTag = 1, valueSimple = 2, valueTensor = 8, valueMetadata = 9;
constexpr protozero::pbf_tag_type metadataPlugin = 1, pluginName = 1, sessionStatus = 1;
constexpr protozero::pbf_tag_type tensorType = 1, tensorContent = 4, tensorFloats = 5, tensorDoubles = 6;
constexpr int floatType = 1, doubleType = 2, sessionStart = 1;

constexpr std::size_t headerBytes = 12;
constexpr std::size_t footerBytes = 4;
constexpr std::string_view ownSuffix = ".cairn";

std::uint32_t maskedChecksum(std::string_view bytes) {
    auto* data = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
    return std::rotr(~::crc32_iscsi(data, static_cast<int>(bytes.size()), ~0U), 15) + 0xA282EAD8U;
}

template <typename Number>
std::string bytesOf(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

template <typename Number>
Number numberAt(std::string_view bytes) {
    Number number{};
    bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
}

double now() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string framed(const std::string& event) {
    const std::string length = bytesOf<std::uint64_t>(event.size());
    return length + bytesOf(maskedChecksum(length)) + event + bytesOf(maskedChecksum(event));
}

std::string recordOf(const EpochMetrics& metrics, double time) {
    std::string bytes;
    protozero::pbf_writer event(bytes);
    event.add_double(eventTime, time);
    event.add_int64(eventStep, metrics.epoch);
    protozero::pbf_writer summary(event, eventSummary);
    const auto add = [&](const char* tag, double number) {
        protozero::pbf_writer value(summary, summaryValue);
        value.add_string(valueTag, tag);
        value.add_float(valueSimple, static_cast<float>(number));
    };
    add("fit_loss", metrics.fit.loss);
    add("val_loss", metrics.validation.loss);
    add("lr", metrics.learningRate);
    if (!std::isnan(metrics.validation.accuracy)) {
        add("fit_accuracy", metrics.fit.accuracy);
        add("val_accuracy", metrics.validation.accuracy);
    }
    if (!std::isnan(metrics.validation.auc))
        add("val_auc", metrics.validation.auc);
    summary.commit();
    return framed(bytes);
}

/// TensorFlow 2, and PyTorch's `new_style`, log a scalar as a tensor of one element.
std::optional<double> scalarIn(protozero::pbf_reader tensor) {
    int type = 0;
    std::string_view content;
    while (tensor.next()) {
        const bool isBytes = tensor.wire_type() == Wire::length_delimited;
        if (tensor.tag() == tensorType && tensor.wire_type() == Wire::varint) {
            type = tensor.get_enum();
        } else if (isBytes &&
                   (tensor.tag() == tensorContent || tensor.tag() == tensorFloats || tensor.tag() == tensorDoubles)) {
            const protozero::data_view view = tensor.get_view();
            content = {view.data(), view.size()};
        } else {
            tensor.skip();
        }
    }
    if (type == floatType && content.size() == sizeof(float))
        return numberAt<float>(content);
    return type == doubleType && content.size() == sizeof(double) ? std::optional(numberAt<double>(content))
                                                                  : std::nullopt;
}

/// Other plugins, such as that for hyperparameters, also log tensors of one element.
bool isForScalars(protozero::pbf_reader metadata) {
    if (!metadata.next(metadataPlugin, Wire::length_delimited))
        return true;
    protozero::pbf_reader plugin = metadata.get_message();
    return !plugin.next(pluginName, Wire::length_delimited) || plugin.get_string() == "scalars";
}

void parseEvent(std::string_view bytes, std::vector<LogEntry>& entries) {
    using protozero::tag_and_type;
    LogEntry entry;
    protozero::pbf_reader summary;
    protozero::pbf_reader session;
    for (protozero::pbf_reader event(bytes.data(), bytes.size()); event.next();) {
        if (event.tag_and_type() == tag_and_type(eventTime, Wire::fixed64))
            entry.seconds = event.get_double();
        else if (event.tag_and_type() == tag_and_type(eventStep, Wire::varint))
            entry.step = static_cast<double>(event.get_int64());
        else if (event.tag_and_type() == tag_and_type(eventSummary, Wire::length_delimited))
            summary = event.get_message();
        else if (event.tag_and_type() == tag_and_type(eventSession, Wire::length_delimited))
            session = event.get_message();
        else
            event.skip();
    }
    if (session.next(sessionStatus, Wire::varint) && session.get_enum() == sessionStart)
        entries.push_back({.step = entry.step, .kind = LogEntry::Kind::Restart});
    while (summary.next(summaryValue, Wire::length_delimited)) {
        std::optional<double> number;
        bool isScalar = true;
        for (protozero::pbf_reader value = summary.get_message(); value.next();) {
            if (value.tag_and_type() == tag_and_type(valueTag, Wire::length_delimited))
                entry.tag = value.get_string();
            else if (value.tag_and_type() == tag_and_type(valueSimple, Wire::fixed32))
                number = value.get_float();
            else if (value.tag_and_type() == tag_and_type(valueTensor, Wire::length_delimited))
                number = scalarIn(value.get_message());
            else if (value.tag_and_type() == tag_and_type(valueMetadata, Wire::length_delimited))
                isScalar = isForScalars(value.get_message());
            else
                value.skip();
        }
        if (number && isScalar)
            entries.push_back({entry.tag, entry.step, *number, entry.seconds});
    }
}

} // namespace

EventWriter::EventWriter(const Path& folder, const History& history)
    : m_file(folder / concat("events.out.tfevents.", static_cast<std::int64_t>(now()), ownSuffix)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        if (isEventFile(entry.path()) && entry.path().extension() == ownSuffix)
            std::filesystem::remove(entry.path());
    std::string first;
    protozero::pbf_writer event(first);
    event.add_double(eventTime, now());
    event.add_string(eventVersion, "brain.Event:2");
    File(m_file, File::Mode::Overwrite).write(framed(first));
    append(history);
}

void EventWriter::append(const History& epochs) const {
    double time = now();
    for (const EpochMetrics& metrics : epochs)
        time -= metrics.seconds;
    std::string records;
    for (const EpochMetrics& metrics : epochs)
        records += recordOf(metrics, time += metrics.seconds);
    File(m_file, File::Mode::Append).write(records);
}

bool isEventFile(const Path& file) {
    return file.filename().string().find("tfevents") != std::string::npos;
}

std::size_t parseEvents(std::string_view bytes, std::vector<LogEntry>& entries) {
    std::size_t taken = 0;
    while (bytes.size() - taken >= headerBytes + footerBytes) {
        const std::string_view record = bytes.substr(taken);
        const auto length = numberAt<std::uint64_t>(record);
        if (numberAt<std::uint32_t>(record.substr(sizeof length)) != maskedChecksum(record.substr(0, sizeof length)))
            throw Error("The length of a record is damaged.");
        if (length > record.size() - headerBytes - footerBytes)
            break;
        const std::string_view event = record.substr(headerBytes, length);
        try {
            if (numberAt<std::uint32_t>(record.substr(headerBytes + length)) != maskedChecksum(event))
                throw Error("A record differs from its checksum.");
            parseEvent(event, entries);
        } catch (const protozero::exception&) {
            throw Error("A record is not a TensorBoard event.");
        }
        taken += headerBytes + length + footerBytes;
    }
    return taken;
}

} // namespace cairn

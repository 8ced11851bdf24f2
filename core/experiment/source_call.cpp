#include "core/experiment/source_call.h"

#include "core/base/lists.h"
#include "core/experiment/toml.h"
#include "core/network/python/reading/choosing.h"
#include "core/platform/mapped_file.h"

namespace cairn {
namespace {

using python::NetworkCall;

std::optional<std::pair<std::string, std::string>> headingOf(const std::string& source) {
    const std::string heading = python::shortNetworkText(source);
    const auto parts = heading == source ? std::nullopt : python::splitReference(heading);
    return parts ? std::optional<std::pair<std::string, std::string>>(*parts) : std::nullopt;
}

} // namespace

bool namesSourceFile(std::string_view network) {
    const auto reference = python::splitReference(trimmed(network));
    return reference && !network.starts_with('#') && reference->first.find('\n') == std::string_view::npos;
}

bool experimentNamesSourceFile(const Path& experiment) {
    // The reader of experiments refuses a larger one.
    constexpr std::size_t largest = 1 << 20;
    const Bytes text = mapFile(experiment, largest);
    const Value root = text.size() <= largest ? parseToml(text.text(), experiment.string()).root : Value();
    const Value* const network = root.find("network");
    return network && network->getIf<std::string>() && namesSourceFile(network->text());
}

SourceCall sourceCallOf(const std::string& source) {
    const auto heading = headingOf(source);
    if (!heading)
        return {};
    try {
        const NetworkCall call = NetworkCall::parse(heading->second);
        std::vector<std::string> arguments = call.positional;
        for (const auto& [name, value] : call.keywords)
            arguments.push_back(concat(name, '=', value));
        return {heading->first, call.target, joined(arguments)};
    } catch (const Error&) {
        return {heading->first, heading->second.substr(0, heading->second.find('('))};
    }
}

std::string withCall(const std::string& source, std::string_view call) {
    const auto heading = headingOf(source);
    if (!heading)
        return python::sourceText(python::Source(source).files(), call);
    const auto lineAfter = [&](std::size_t at) { return std::min(source.find('\n', at), source.size() - 1) + 1; };
    std::size_t body = lineAfter(0);
    while (std::string_view(source).substr(body).starts_with("# note: "))
        body = lineAfter(body);
    const python::SourceFile script{heading->first};
    return python::sourceText({&script, 1}, call) + source.substr(body);
}

std::string withArguments(const std::string& source, const std::string& target, std::string_view arguments) {
    // One of several calls that the script makes brings its own.
    if (target.ends_with(')'))
        return withCall(source, target);
    NetworkCall call = target.empty() ? NetworkCall() : NetworkCall::parse(concat(target, '(', arguments, ')'));
    const auto heading = headingOf(source);
    const bool isSpelledOut =
        heading && heading->second.starts_with(target + '(') && heading->second.find("...") == std::string::npos;
    call.followsFile = !isSpelledOut;
    return withCall(source, call.text());
}

std::vector<std::string> networksIn(const std::string& source) {
    try {
        return mapped(python::candidatesIn(python::Source(source)), &python::Candidate::name);
    } catch (const Error&) {
        return {};
    }
}

NetworkFault faultOf(const Error& error) {
    const auto* const placed = dynamic_cast<const NotationError*>(&error);
    const auto* const question = dynamic_cast<const python::SourceQuestion*>(&error);
    NetworkFault fault{question ? question->withoutAdvice : error.what()};
    if (question)
        std::tie(fault.asksWhich, fault.needed, fault.target) =
            std::tie(question->asksWhich, question->needed, question->target);
    if (placed && !fault.asksWhich)
        fault.span = placed->span();
    return fault;
}

std::string withAnswer(const std::string& source, const NetworkFault& fault, const std::string& value) {
    const auto heading = headingOf(source);
    NetworkCall call = NetworkCall::parse(heading ? heading->second : "");
    call.target = fault.target;
    return withCall(source, NetworkCall::parse(call.with(fault.needed, value).text()).text());
}

} // namespace cairn

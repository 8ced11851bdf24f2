#include "app/cli/grammar.h"
#include "app/cli/terminal.h"
#include "core/base/value_lists.h"
#include "core/checkpoint/json.h"
#include "core/platform/message.h"
#include "core/platform/stop_signals.h"

#include <iostream>

namespace cairn::cli {
namespace {

void requireWritten(const std::ostream& out) {
    if (!out)
        throw Error("The output could not be written. Is the disk full?");
}

void print(Answer answer, const Options& options) {
    const auto printRest = [&](std::string_view separator) {
        if (!answer.rest)
            return;
        std::cout << separator;
        answer.rest([&](std::string_view piece) {
            options.progress.check();
            requireWritten(std::cout << piece);
        });
    };
    if (options.json) {
        extend(answer.notes, answer.caveats);
        answer.fields.emplace_back("caveats", listOf(answer.caveats));
        answer.fields.emplace_back("notes", listOf(answer.notes));
        std::string unclosed = formatJson(Value::dict(std::move(answer.fields)));
        unclosed.pop_back();
        std::cout << unclosed;
        printRest(",");
        std::cout << "}\n";
    } else {
        printNotes(answer.notes);
        std::cout << (answer.textIsData ? answer.text : printable(answer.text));
        printRest("");
        for (const std::string& caveat : answer.caveats)
            (answer.textIsData ? std::cerr : std::cout) << "caution: " << printable(caveat) << '\n';
    }
    requireWritten(std::cout.flush());
}

int run(int argc, char** argv) {
    const StopSignals signals;
    Options options{.progress = {signals.token()}};
    try {
        const Command command = parseCommandLine(argc, argv, options);
        if (!command)
            return 0;
        const Answer answer = command(options);
        print(answer, options);
        return answer.status == Answer::Status::Interrupted ? signals.exitStatus() : static_cast<int>(answer.status);
    } catch (const Cancelled&) {
        return signals.exitStatus();
    } catch (const std::exception& error) {
        const auto* settled = dynamic_cast<const OptionError*>(&error);
        const std::string message = settled ? concat(error.what(), ' ', settled->advice()) : messageOf(error);
        std::cerr << "error: " << printable(message) << '\n';
        if (options.json)
            std::cout << formatJson(Value::dict({{"error", message}})) << '\n';
        return 2;
    }
}

} // namespace
} // namespace cairn::cli

int main(int argc, char** argv) {
    return cairn::cli::run(argc, argv);
}

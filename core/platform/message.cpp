#include "core/platform/message.h"

#include "core/base/error.h"
#include "core/platform/held_folder.h"

namespace cairn {

std::string messageOf(const std::exception& error) {
    if (dynamic_cast<const Error*>(&error) || dynamic_cast<const Cancelled*>(&error))
        return error.what();
    if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
        return concat("Cannot use ", file->path1().empty() ? "a file" : placeOf(file->path1()).string(), ": ",
                      file->code().message(), '.');
    // LibTorch follows its reason with a backtrace.
    std::string_view reason = trimmed(error.what());
    reason = trimmed(reason.substr(0, reason.find('\n')));
    if (dynamic_cast<const std::bad_alloc*>(&error) || dynamic_cast<const std::length_error*>(&error) ||
        mentions(reason, {"allocate memory", "out of memory", "not enough memory", "bad_alloc"}))
        return "There is not enough memory: use a smaller train.batch_size, a narrower network or less data.";
    reason = reason.substr(0, std::min(reason.find(". "), reason.find_last_not_of('.') + 1));
    return concat("A library that Cairn uses has failed: ", shortened(reason, 300), '.');
}

} // namespace cairn

#include "core/run/storage/run_writer.h"

#include "core/platform/message.h"

#include <algorithm>

namespace cairn {

using namespace std::chrono_literals;

RunWriter::RunWriter(RunFiles files) : m_files(std::move(files)), m_folder(m_files.place()) {
    m_files.markTraining(true);
    m_thread = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void RunWriter::submit(Unsaved unsaved) {
    const std::lock_guard lock(m_mutex);
    if (m_waiting.empty())
        m_changed.notify_all();
    m_waiting.append(std::move(unsaved));
}

bool RunWriter::flush() {
    std::unique_lock lock(m_mutex);
    const std::int64_t ticket = ++m_flushesAsked;
    m_changed.notify_all();
    m_changed.wait(lock, [&] { return m_flushesDone >= ticket; });
    return m_failure.empty();
}

void RunWriter::moveTo(const Path& folder) {
    const std::lock_guard lock(m_mutex);
    m_destination = folder;
}

std::string RunWriter::failure() const {
    const std::lock_guard lock(m_mutex);
    return m_failure;
}

Path RunWriter::folder() const {
    const std::lock_guard lock(m_mutex);
    return m_folder;
}

bool RunWriter::isDeleted() const {
    const std::lock_guard lock(m_mutex);
    return m_isDeleted;
}

void RunWriter::markEnded() {
    m_thread = {};
    m_files.markTraining(false);
}

void RunWriter::work(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    const auto flushAsked = [&] { return m_flushesAsked > m_flushesDone; };
    // A run that is over within a moment is then written once, and not twice.
    m_changed.wait_for(lock, stop, 100ms, flushAsked);
    while (m_changed.wait(lock, stop, [&] { return flushAsked() || (!m_waiting.empty() && m_failure.empty()); })) {
        const std::int64_t ticket = m_flushesAsked;
        Unsaved taken = std::exchange(m_waiting, {});
        const std::optional<Path> destination = std::exchange(m_destination, std::nullopt);
        lock.unlock();

        const auto start = std::chrono::steady_clock::now();
        std::string failure;
        try {
            if (destination) {
                m_files = m_files.copyTo(*destination);
                m_files.markTraining(true);
            }
            m_files.commit(taken);
            taken = {};
        } catch (const std::exception& error) {
            failure = messageOf(error);
        }
        const auto spent = std::chrono::steady_clock::now() - start;

        lock.lock();
        taken.append(std::move(m_waiting));
        m_waiting = std::move(taken);
        m_failure = std::move(failure);
        m_folder = m_files.place();
        m_isDeleted = m_files.isDeleted();
        m_flushesDone = ticket;
        m_changed.notify_all();
        // Large checkpoints rest longer, to leave the cores to training, but a crash still loses under a second.
        m_changed.wait_for(lock, stop, std::clamp<std::chrono::nanoseconds>(10 * spent, 200ms, 600ms), flushAsked);
    }
}

} // namespace cairn

#include "widgets/base/job.h"

#include "core/platform/message.h"

namespace cairn {

Job::Job() {
    connect(this, &Job::answered, this, &Job::deliver, Qt::QueuedConnection);
}

Job::~Job() {
    const std::lock_guard lock(m_mutex);
    m_waiting = nullptr;
    m_stop.request_stop();
}

void Job::cancel() {
    {
        const std::lock_guard lock(m_mutex);
        m_waiting = nullptr;
        m_stop.request_stop();
    }
    if (std::exchange(m_answered, m_asked) < m_asked)
        emit ended();
}

void Job::submit(const QString& purpose, Urgency urgency, Task task) {
    {
        const std::lock_guard lock(m_mutex);
        if (urgency == Urgency::Replace) {
            m_stop.request_stop();
            m_answered = m_asked;
        }
        m_waiting = std::move(task);
        m_waitingTicket = ++m_asked;
    }
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& closing) { serve(closing); });
    m_wake.notify_all();
    emit started(purpose);
}

void Job::serve(const std::stop_token& closing) {
    std::unique_lock lock(m_mutex);
    while (m_wake.wait(lock, closing, [&] { return m_waiting != nullptr; })) {
        Task task = std::exchange(m_waiting, nullptr);
        const std::int64_t ticket = m_waitingTicket;
        m_stop = {};
        const Progress progress{m_stop.get_token(), [this](double done) { m_fraction = done; }};
        lock.unlock();
        m_fraction = 0;
        Delivery delivery = [] {};
        try {
            delivery = task(progress);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): whoever cancelled wants no answer.
        } catch (const std::exception& error) {
            delivery = [this, message = QString::fromStdString(messageOf(error)), cause = std::current_exception()] {
                emit failed(message, cause);
            };
        }
        task = nullptr;
        lock.lock();
        m_answers.emplace_back(ticket, std::move(delivery));
        emit answered(QPrivateSignal());
    }
}

void Job::deliver() {
    std::unique_lock lock(m_mutex);
    const auto [ticket, delivery] = std::move(m_answers.front());
    m_answers.pop_front();
    lock.unlock();
    if (ticket <= m_answered)
        return;
    m_answered = ticket;
    if (!isBusy())
        emit ended();
    delivery();
}

} // namespace cairn

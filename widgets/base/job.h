#pragma once

#include "core/base/progress.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <thread>

namespace cairn {

/// Does one piece of work at a time on a thread of its own, and hands the result back on the window's thread.
/// A newer request replaces an older one, whose result is dropped. The work must capture values, not widgets.
class Job : public QObject {
    Q_OBJECT

public:
    /// Whether a request cancels the work in hand, or lets it finish and show, as the frames of a slider should.
    enum class Urgency { Replace, Follow };

    Job();
    ~Job() override;

    template <typename Work, typename Done>
    void start(const QString& purpose, Work work, Done done, Urgency urgency = Urgency::Replace) {
        submit(purpose, urgency,
               [work = std::move(work), done = std::move(done)](const Progress& progress) mutable -> Delivery {
                   auto result = std::make_shared<decltype(work(progress))>(work(progress));
                   return [result, done]() mutable { done(std::move(*result)); };
               });
    }

    void cancel();
    bool isBusy() const { return m_answered < m_asked; }
    /// 0 while the work has not said.
    double fraction() const { return m_fraction; }

signals:
    void started(const QString& purpose);
    void ended();
    void failed(const QString& message, const std::exception_ptr& cause);
    /// From the job's own thread.
    void answered(QPrivateSignal);

private:
    using Delivery = std::function<void()>;
    using Task = std::function<Delivery(const Progress&)>;

    void submit(const QString& purpose, Urgency urgency, Task task);
    void serve(const std::stop_token& closing);
    void deliver();

    std::int64_t m_asked = 0;
    std::int64_t m_answered = 0;
    std::atomic<double> m_fraction = 0;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    Task m_waiting;
    std::int64_t m_waitingTicket = 0;
    std::deque<std::pair<std::int64_t, Delivery>> m_answers;
    std::stop_source m_stop;
    std::jthread m_thread;
};

/// Whether a job failed with this kind of error.
template <typename Kind>
bool failedWith(const std::exception_ptr& cause) {
    try {
        std::rethrow_exception(cause);
    } catch (const Kind&) {
        return true;
    } catch (...) {
        return false;
    }
}

} // namespace cairn

#pragma once

#include <QTimer>
#include <QWidget>

#include <functional>

class QBoxLayout;
class QLabel;
class QProgressBar;

namespace cairn {

class Job;

/// A message in the page that it is about, with buttons for what can be done. It is hidden while it has none.
class Banner : public QWidget {
    Q_OBJECT

public:
    enum class Tone { Note, Good, Warning, Error };
    struct Offer {
        QString text;
        std::function<void()> action;
    };

    explicit Banner(bool closable = true);

    /// Empty text hides it. Past a few lines, the rest is behind a button.
    void say(Tone tone, const QString& text, const std::vector<Offer>& offers = {});
    /// Shows what limits the scores beside it. Cheap enough to call at every frame.
    void caution(const std::vector<std::string>& caveats);
    QString text() const { return isHidden() ? QString() : m_whole; }
    QString error() const { return m_tone == Tone::Error ? text() : QString(); }
    /// Shows the job's progress with Cancel once it has taken a moment, and its failures. With `locate`, data that
    /// is missing can be pointed to.
    void watch(Job& job, const std::function<void(const QString& path)>& locate = {});
    /// For the end of a job whose result is a sentence about what it has done.
    std::function<void(const QString&)> announcer();
    /// Does something quick, and shows its outcome or its error.
    void attempt(const std::function<QString()>& action);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void showProgress();

    bool m_closable;
    Tone m_tone = Tone::Note;
    QString m_whole;
    QLabel* m_label;
    QProgressBar* m_progress;
    QBoxLayout* m_buttons;
    QTimer m_poll;
    Job* m_job = nullptr;
    QString m_purpose;
};

} // namespace cairn

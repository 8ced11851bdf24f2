#pragma once

#include "core/analysis/loading/load_report.h"
#include "core/analysis/loading/loading.h"
#include "core/experiment/source_call.h"
#include "widgets/base/job.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QLabel;
class QListWidget;

namespace cairn {

class Banner;
class Draft;
class LoadReportView;
class NetworkOffers;
class NetworkText;
class SourceBar;

/// A load that the user has accepted.
struct AcceptedLoad {
    enum class Purpose { Evaluate, FineTune, Resume };

    Purpose purpose = Purpose::Evaluate;
    /// With the repairs made.
    WeightFile file;
    /// The draft, with the chosen network, reading and frozen layers.
    Experiment experiment;
    LoadOptions options;
};

/// "Load state dict": a file beside a network, with a live report. Unless it is accepted, it changes nothing.
class LoadDialog : public QDialog {
    Q_OBJECT

public:
    LoadDialog(Draft& draft, QWidget* parent);

    void openFile(const Path& file, const std::optional<std::string>& location = {});
    /// A Python file or a notebook, as the network to load into.
    void openSource(const Path& file);
    void done(int result) override;

signals:
    void loaded(const cairn::AcceptedLoad& load);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QLayout* networkColumn();
    QLayout* buttons();
    void chooseNetwork(int index);
    Experiment experiment() const;
    /// Source is read after `delay` milliseconds in which it has not been edited again.
    void assess(int delay = 0);
    void startAssessing();
    void score();
    void showFault(const NetworkFault& fault);
    void showReport(const LoadReport& report);
    void offerRepair();
    void updateButtons();
    void finish(AcceptedLoad::Purpose purpose);

    Draft& m_draft;
    Path m_path;
    std::optional<WeightFile> m_file;
    /// Before any repair.
    std::optional<WeightFile> m_original;
    /// The settings of a better reading that the user has applied.
    std::vector<std::string> m_applied;
    std::optional<LoadReport> m_report;
    /// For each of the report's keys, the line of the network's text that made it.
    std::vector<int> m_lines;

    QLabel* m_fileName;
    QLabel* m_dataName;
    QComboBox* m_sets;
    QComboBox* m_networks = nullptr;
    SourceBar* m_bar;
    NetworkText* m_network;
    QListWidget* m_frozen = nullptr;
    LoadReportView* m_view;
    NetworkOffers* m_offers;
    Banner* m_repair;
    Banner* m_caveat;
    Banner* m_outcome;
    QCheckBox* m_partial = nullptr;
    QPushButton* m_copyError = nullptr;
    QPushButton* m_saveRepaired = nullptr;
    std::vector<QPushButton*> m_accepting;
    QTimer m_typing;
    Job m_opening;
    Job m_assessing;
};

} // namespace cairn

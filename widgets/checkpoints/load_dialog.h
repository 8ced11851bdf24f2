#pragma once

#include "core/analysis/loading/load_report.h"
#include "core/analysis/loading/loading.h"
#include "widgets/base/job.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QListWidget;

namespace cairn {

class Banner;
class Draft;
class LoadReportView;
class NetworkText;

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

signals:
    void loaded(const cairn::AcceptedLoad& load);

private:
    QLayout* networkColumn();
    QLayout* buttons();
    void chooseNetwork(int index);
    Experiment experiment() const;
    void assess();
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

    QLabel* m_fileName;
    QLabel* m_dataName;
    QComboBox* m_sets;
    QComboBox* m_networks = nullptr;
    NetworkText* m_network;
    QListWidget* m_frozen = nullptr;
    LoadReportView* m_view;
    Banner* m_repair;
    Banner* m_caveat;
    Banner* m_outcome;
    QCheckBox* m_partial = nullptr;
    QPushButton* m_copyError = nullptr;
    QPushButton* m_saveRepaired = nullptr;
    std::vector<QPushButton*> m_accepting;
    Job m_opening;
    Job m_assessing;
};

} // namespace cairn

#pragma once

#include <QCoreApplication>
#include <QStringList>

#include <string>
#include <vector>

namespace cairn {

/// How the form asks for one setting.
struct SettingPrompt {
    Q_DECLARE_TR_FUNCTIONS(cairn::SettingPrompt)

public:
    std::string key;
    QString label;
    QString tip;
    /// What an empty field means.
    QString empty;
    QStringList suggestions;

    static std::vector<SettingPrompt> common();
    static std::vector<SettingPrompt> rare();
};

} // namespace cairn

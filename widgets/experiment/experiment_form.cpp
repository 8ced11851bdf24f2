#include "widgets/experiment/experiment_form.h"

#include "core/base/lists.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/form_parts.h"
#include "widgets/experiment/network_text.h"
#include "widgets/experiment/setting_field.h"

#include <QFormLayout>
#include <QToolButton>

namespace cairn {

ExperimentForm::ExperimentForm(Draft& draft) : m_draft(draft) {
    auto* more = new QToolButton;
    more->setText(tr("More settings"));
    more->setCheckable(true);
    more->setAutoRaise(true);
    more->setArrowType(Qt::RightArrow);
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    QBoxLayout* sections = column({row({heading(tr("Data"), 1.05), Spring(), caption(tr("for the next run"))}),
                                   dataSection(), heading(tr("Network"), 1.05), networkSection(),
                                   heading(tr("Training"), 1.05), formOf(SettingPrompt::common()), more, Spring()},
                                  10);
    // Few people open these, and the window starts sooner without them.
    connect(more, &QToolButton::toggled, this, [=, this](bool open) {
        if (sections->indexOf(more) == sections->count() - 2)
            sections->insertWidget(sections->count() - 1, holding(formOf(SettingPrompt::rare())));
        sections->itemAt(sections->count() - 2)->widget()->setVisible(open);
        more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
    });
    setLayout(column({scrolling(holding(sections))}));
    setMinimumWidth(fontMetrics().averageCharWidth() * 40);
    connect(&draft, &Draft::changed, this, &ExperimentForm::showData);
    connect(&draft, &Draft::networkChanged, this, &ExperimentForm::showNetwork);
    showData();
    showNetwork();
}

QLayout* ExperimentForm::dataSection() {
    m_source = named(new FormBox, tr("Data source"));
    connect(m_source, &QComboBox::activated, this, [this] {
        if (const std::string source = m_source->currentData().toString().toStdString();
            source != m_draft.experiment().data.source)
            m_draft.useData(source);
    });
    m_target = named(new FormBox, tr("Target"));
    m_target->setToolTip(asRichText(tr("The column that the network learns to predict.")));
    connect(m_target, &QComboBox::activated, this,
            [this] { m_draft.useTarget(m_target->currentText().toStdString()); });
    m_dataStatus = new StatusLabel;
    QPushButton* choose =
        button(tr("Choose…"), tr("A table, NumPy arrays, or a folder of images. You can also drop one on the window."),
               this, [this] { askForData(this, [this](const Path& path) { m_draft.useData(path.string()); }); });
    auto* targetRow = holding(row({new QLabel(tr("Predict")), {m_target, 1}}));
    return column({row({{m_source, 1}, choose}), targetRow, m_dataStatus});
}

QLayout* ExperimentForm::networkSection() {
    m_network = new NetworkText(tr("Network"), NetworkText::Form::Brief);
    connect(m_network, &NetworkText::edited, this, [this] {
        Experiment edited = m_draft.experiment();
        edited.network = m_network->text();
        m_draft.change(edited, 1);
    });
    m_networkStatus = new StatusLabel;
    connect(&m_network->opening(), &Job::failed, this,
            [this](const QString& message) { m_networkStatus->say(message, true); });
    auto* origin = new StatusLabel;
    QPushButton* afresh =
        button(tr("Start from random weights"), {}, this, [this] { m_draft.replace(m_draft.experiment()); });
    afresh->hide();
    connect(&m_draft, &Draft::changed, this, [=, this] {
        const auto& point = m_draft.startingPoint();
        const std::vector<std::string>& frozen = m_draft.experiment().recipe.freeze;
        QStringList lines;
        if (point)
            lines << tr("Starts from the weights in %1.").arg(qs(point->origin.filename()));
        if (!frozen.empty())
            lines << (point ? tr("Frozen: %1.") : tr("Frozen at random values: %1. See Freeze, under More settings."))
                         .arg(qs(listed(frozen, 4)));
        origin->say(lines.join('\n'), !point);
        afresh->setVisible(point.has_value());
    });
    return column({m_network, m_networkStatus, origin, afresh});
}

QFormLayout* ExperimentForm::formOf(const std::vector<SettingPrompt>& prompts) {
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->setVerticalSpacing(5);
    for (const SettingPrompt& prompt : prompts)
        form->addRow(prompt.label, new SettingField(m_draft, prompt));
    return form;
}

bool ExperimentForm::commit() {
    bool isSound = true;
    for (SettingField* field : findChildren<SettingField*>())
        if (!field->commit() && std::exchange(isSound, false))
            field->setFocus();
    return isSound;
}

void ExperimentForm::showData() {
    const Draft::Data& data = m_draft.data();
    const std::string& source = m_draft.experiment().data.source;
    m_source->clear();
    for (const std::string& builtin : builtinSources())
        m_source->addItem(qs(builtin), qs(builtin));
    if (!isBuiltin(source))
        m_source->insertItem(0, qs(Path(source).filename()), qs(source));
    m_source->setCurrentIndex(m_source->findData(qs(source)));
    m_source->setToolTip(asRichText(qs(source)));
    if (!m_draft.dataIsCurrent())
        return m_dataStatus->say(tr("Reading…"));

    m_target->clear();
    for (const ColumnProfile& column : data.profile.columns)
        if (column.kind == ColumnKind::Number || column.kind == ColumnKind::Category)
            m_target->addItem(qs(column.name));
    m_target->setCurrentIndex(m_target->findText(qs(data.dataset ? data.dataset->spec.target : data.spec.target)));
    m_target->parentWidget()->setVisible(m_target->count() > 0);
    if (!data.dataset)
        return m_dataStatus->say(qs(data.problem), true);
    const Preprocessing& fitted = data.dataset->preprocessing;
    const QString inputs = fitted.kind() == DataKind::Table
                               ? countText(fitted.inputShape()[0], tr("%1 input"), tr("%1 inputs"))
                               : qs(joined(mapped(mapped(fitted.inputs(), &FieldType::rowShape), formatShape)));
    const QString outputs = fitted.classes.empty()
                                ? tr("a number")
                                : countText(std::ssize(fitted.classes), tr("%1 class"), tr("%1 classes"));
    m_dataStatus->say(tr("%1 → %2\n%3 fit, %4 validation, %5 test")
                          .arg(inputs, outputs, countText(data.dataset->of(Split::Fit).rows),
                               countText(data.dataset->of(Split::Validation).rows),
                               countText(data.dataset->of(Split::Test).rows)));
}

void ExperimentForm::showNetwork() {
    m_network->setText(m_draft.experiment().network);
    m_network->setFixedHeight(fontMetrics().height() * (m_network->hidesSource() ? 3 : 8));
    const NetworkReading& reading = m_draft.network();
    m_network->underline(m_draft.networkIsCurrent() ? reading.fault.span : std::nullopt);
    if (!m_draft.networkIsCurrent())
        m_networkStatus->say(tr("Reading the source…"));
    else if (reading.fault.isQuestion())
        m_networkStatus->say(tr("%1 Answer on the Network page.").arg(qs(shortened(reading.fault.message, 200))), true);
    else if (!reading.fault.message.empty())
        m_networkStatus->say(qs(shortened(reading.fault.message, 300)), !namesSourceFile(reading.text));
    else if (reading.network)
        m_networkStatus->say(
            countText(reading.network->count(Entry::Role::Parameter), tr("%1 parameter"), tr("%1 parameters")));
}

} // namespace cairn

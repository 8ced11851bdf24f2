#include "widgets/experiment/experiment_form.h"

#include "core/run/settings.h"
#include "core/run/toml.h"
#include "core/train/optimizer.h"
#include "core/train/scheduler.h"
#include "widgets/base/building.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/network_text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>
#include <QWheelEvent>

namespace cairn {
namespace {

QString shownValue(const Experiment& experiment, const std::string& key) {
    const Value value = std::ranges::find(settings(), key, &Setting::key)->get(experiment);
    return value.isNone() ? QString() : qs(value.getIf<std::string>() ? value.text() : formatTomlValue(value));
}

void setStatus(QLabel* label, const QString& text, bool isProblem) {
    QPalette palette;
    if (isProblem)
        palette.setColor(QPalette::PlaceholderText, colours::bad);
    label->setPalette(palette);
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QLabel* statusLabel() {
    QLabel* label = caption();
    label->setWordWrap(true);
    label->hide();
    return label;
}

/// As narrow as the form needs it, and deaf to a wheel that is only scrolling past.
class FormBox : public QComboBox {
public:
    FormBox() {
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(8);
        setFocusPolicy(Qt::StrongFocus);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

ExperimentForm::ExperimentForm(Draft& draft) : m_draft(draft) {
    auto* more = new QToolButton;
    more->setText(tr("More settings"));
    more->setCheckable(true);
    more->setAutoRaise(true);
    more->setArrowType(Qt::RightArrow);
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    QBoxLayout* sections = column({row({heading(tr("Data"), 1.05), Spring(), caption(tr("for the next run"))}),
                                   dataSection(), heading(tr("Network"), 1.05), networkSection(),
                                   heading(tr("Training"), 1.05), trainingSection(), more, Spring()},
                                  10);
    // Few people open these, and the window starts sooner without them.
    connect(more, &QToolButton::toggled, this, [=, this](bool open) {
        if (sections->indexOf(more) == sections->count() - 2)
            sections->insertWidget(sections->count() - 1, moreSection());
        sections->itemAt(sections->count() - 2)->widget()->setVisible(open);
        more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
    });
    setLayout(column({scrolling(holding(sections))}));
    setMinimumWidth(fontMetrics().averageCharWidth() * 40);
    connect(&draft, &Draft::changed, this, &ExperimentForm::showData);
    connect(&draft, &Draft::changed, this, &ExperimentForm::showNetwork);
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
    connect(m_target, &QComboBox::activated, this, [this] {
        Experiment edited = m_draft.experiment();
        edited.data.target = m_target->currentText().toStdString();
        edited.data.task.reset();
        edited.recipe.loss.clear();
        m_draft.change(edited);
    });
    m_dataStatus = statusLabel();
    QPushButton* choose =
        button(tr("Choose…"), tr("A table, or a folder of images. You can also drop one on the window."), this,
               [this] { askForData(this, [this](const Path& path) { m_draft.useData(path.string()); }); });
    auto* targetRow = holding(row({new QLabel(tr("Predict")), {m_target, 1}}));
    return column({row({{m_source, 1}, choose}), targetRow, m_dataStatus});
}

QLayout* ExperimentForm::networkSection() {
    m_network = new NetworkText(tr("Network"));
    m_network->setFixedHeight(fontMetrics().height() * 8);
    connect(m_network, &NetworkText::edited, this, [this] {
        Experiment edited = m_draft.experiment();
        edited.network = m_network->text();
        m_draft.change(edited, 1);
    });
    m_networkStatus = statusLabel();
    QLabel* origin = statusLabel();
    QPushButton* afresh =
        button(tr("Start from random weights"), {}, this, [this] { m_draft.startFrom(std::nullopt); });
    afresh->hide();
    connect(&m_draft, &Draft::changed, this, [=, this] {
        const auto& point = m_draft.startingPoint();
        setStatus(origin,
                  point ? tr("Starts from the weights in %1.").arg(qs(point->file.checkpoint.path.filename()))
                        : QString(),
                  false);
        afresh->setVisible(point.has_value());
    });
    return column({m_network, m_networkStatus, origin, afresh});
}

QLayout* ExperimentForm::trainingSection() {
    return formOf({
        {"train.optimizer",
         tr("Optimizer"),
         tr("How the weights follow the gradient, written as in PyTorch. lr is the learning rate."),
         {},
         {"Adam(lr=1e-3)", "AdamW(lr=1e-3)", "SGD(lr=0.1)", "SGD(lr=0.01, momentum=0.9)", "RMSprop(lr=1e-3)",
          "Adagrad(lr=0.01)", "Adadelta"}},
        {"train.scheduler",
         tr("Scheduler"),
         tr("Changes the learning rate after each epoch."),
         tr("none"),
         {"", "StepLR(step_size=7, gamma=0.1)", "MultiStepLR([20, 30])", "ExponentialLR(0.95)", "CosineAnnealingLR(40)",
          "ReduceLROnPlateau(patience=5)"}},
        {"train.batch_size",
         tr("Batch size"),
         tr("Rows for each step. With \"all\" an epoch is one step."),
         {},
         {"32", "64", "128", "all"}},
        {"train.epochs", tr("Epochs"), tr("Passes over the fit rows.")},
        {"train.patience", tr("Patience"), tr("Stop this many epochs after the best one."), tr("never stop early")},
        {"train.monitor",
         tr("Best by"),
         tr("The validation score that decides which epoch is the best."),
         {},
         {"val_loss", "val_accuracy"}},
        {"seed", tr("Seed"), tr("Settles the split, the first weights and the order of the batches.")},
    });
}

QWidget* ExperimentForm::moreSection() {
    const QString found = tr("from the file");
    const QString off = tr("off");
    const QStringList flags{"", "true", "false"};
    QStringList losses{""};
    for (const std::string& name : lossNames())
        losses << qs(name);
    return holding(formOf({
        {"train.loss", tr("Loss"), tr("What training makes smaller."), tr("fits the task"), losses},
        {"train.freeze", tr("Freeze"), tr("Layers that do not learn, as in [\"conv1\", \"conv2\"]."), tr("nothing")},
        {"train.clip_grad_norm", tr("Clip norm"), tr("The longest gradient that a step may take."), off},
        {"train.clip_grad_value", tr("Clip value"), tr("The largest single gradient."), off},
        {"train.drop_last", tr("Drop last"), tr("Leave out a last batch that is short."), off, flags},
        {"train.flip", tr("Flip"), tr("Mirror half of the fit images."), off, flags},
        {"train.crop_padding", tr("Crop padding"), tr("Shift the fit images at random, by up to this many pixels."),
         off},
        {"train.threads", tr("Threads"), tr("A run keeps its number, because it decides the last bits."),
         tr("to suit the network")},
        {"train.device",
         tr("Device"),
         tr("\"auto\" takes a GPU for all but small networks, if LibTorch has CUDA."),
         {},
         {"auto", "cpu", "cuda"}},
        {"train.tensorboard", tr("TensorBoard"), tr("Also write the metrics as an event file."), off, flags},
        {"data.split", tr("Split"), tr("The shares of fit, validation and test rows.")},
        {"data.validation", tr("Validation file"), tr("Use this instead of splitting."), tr("split from the data")},
        {"data.test", tr("Test file"), tr("Use this instead of splitting."), tr("split from the data")},
        {"data.fit_rows", tr("Fit rows"), tr("Learn from only this many."), tr("all")},
        {"data.task",
         tr("Task"),
         tr("Whether the target is a number or a class."),
         tr("from the target"),
         {"", "regression", "classification"}},
        {"data.scale",
         tr("Scale"),
         tr("\"standard\" gives each column a mean of 0 and a spread of 1 on the fit rows."),
         {},
         {"standard", "none"}},
        {"data.size", tr("Image size"), tr("Height and width, as in [32, 32]."), found},
        {"data.channels", tr("Channels"), tr("1 for grey, 3 for colour."), found, {"", "1", "3"}},
        {"data.mean", tr("Image mean"), tr("Subtracted after dividing by 255."), "0"},
        {"data.std", tr("Image std"), tr("Divides the result."), "1"},
        {"data.delimiter", tr("Delimiter"), tr("What separates the cells."), found, {"", ",", ";", "tab", "space"}},
        {"data.decimal", tr("Decimal mark"), tr("The point or the comma in 3.5."), found, {"", ".", ","}},
        {"data.encoding", tr("Encoding"), tr("As in windows-1252."), found},
        {"data.date_order", tr("Date order"), tr("How to read 03/04/2020."), found, {"", "dmy", "mdy", "ymd"}},
        {"data.sheet", tr("Sheet"), tr("A workbook's sheet, by name or position."), found},
        {"data.header", tr("Header"), tr("Whether the first row names the columns."), found, flags},
        {"data.skip_rows", tr("Skip rows"), tr("The rows above the table."), found},
        {"data.missing", tr("Missing"), tr("More spellings of an empty cell, as in [\"-200\"]."), tr("the usual ones")},
    }));
}

QFormLayout* ExperimentForm::formOf(const std::vector<Field>& fields) {
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->setVerticalSpacing(5);
    for (const Field& field : fields) {
        auto* line = named(new QLineEdit, field.label);
        line->setPlaceholderText(field.empty);
        QWidget* editor = line;
        QLabel* problem = statusLabel();
        const auto take = [=, this] { enter(field.key, line, problem, line->text()); };
        if (!field.suggestions.empty()) {
            auto* box = named(new FormBox, field.label);
            box->addItems(field.suggestions);
            box->setLineEdit(line);
            box->setCompleter(nullptr);
            box->setInsertPolicy(QComboBox::NoInsert);
            connect(box, &QComboBox::activated, this, take);
            editor = box;
        }
        editor->setToolTip(asRichText(field.tip + '\n' + qs(field.key)));
        form->addRow(field.label, column({editor, problem}));
        connect(line, &QLineEdit::editingFinished, this, take);
        m_commits.emplace_back(take);
        const auto show = [=, this, shown = std::optional<QString>()]() mutable {
            // What the user is typing stays, unless this very setting has changed.
            if (const QString value = shownValue(m_draft.experiment(), field.key);
                std::exchange(shown, value) != value) {
                line->setText(value);
                line->setCursorPosition(0);
                m_faulty.erase(field.key);
                problem->hide();
            }
        };
        auto first = show;
        first();
        connect(&m_draft, &Draft::changed, this, first);
    }
    return form;
}

void ExperimentForm::enter(const std::string& key, QWidget* editor, QLabel* problem, const QString& text) {
    m_faulty.erase(key);
    problem->hide();
    if (text == shownValue(m_draft.experiment(), key))
        return;
    try {
        const std::string value = text.trimmed().toStdString();
        if (key == "train.optimizer" && !value.empty())
            OptimizerSettings(value).learningRate();
        if (key == "train.scheduler")
            makeScheduler(value, 1);
        m_draft.set(key, value);
    } catch (const Error& error) {
        m_faulty[key] = editor;
        const QString message = QString::fromUtf8(error.what());
        setStatus(problem, message.startsWith("--set") ? message.section(": ", 1) : message, true);
    }
}

bool ExperimentForm::commit() {
    for (const auto& take : m_commits)
        take();
    if (!m_faulty.empty())
        m_faulty.begin()->second->setFocus();
    return m_faulty.empty();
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
        return setStatus(m_dataStatus, tr("Reading…"), false);

    m_target->clear();
    for (const ColumnProfile& column : data.profile.columns)
        if (column.kind == ColumnKind::Number || column.kind == ColumnKind::Category)
            m_target->addItem(qs(column.name));
    m_target->setCurrentIndex(m_target->findText(qs(data.dataset ? data.dataset->spec.target : data.spec.target)));
    m_target->parentWidget()->setVisible(m_target->count() > 0);
    if (!data.dataset)
        return setStatus(m_dataStatus, qs(data.problem), true);
    const Preprocessing& fitted = data.dataset->preprocessing;
    const QString inputs =
        qs(fitted.imageShape.empty() ? counted(fitted.inputShape()[0], "input") : formatShape(fitted.imageShape));
    const QString outputs =
        fitted.classes.empty() ? tr("a number") : qs(counted(std::ssize(fitted.classes), "class", "classes"));
    setStatus(m_dataStatus,
              tr("%1 → %2\n%3 fit, %4 validation, %5 test")
                  .arg(inputs, outputs, countText(data.dataset->of(Split::Fit).rows),
                       countText(data.dataset->of(Split::Validation).rows),
                       countText(data.dataset->of(Split::Test).rows)),
              false);
}

void ExperimentForm::showNetwork() {
    m_network->setText(m_draft.experiment().network);
    m_network->underline(std::nullopt);
    try {
        const Network network = m_draft.network(m_network->text());
        setStatus(m_networkStatus, qs(counted(network.count(Entry::Role::Parameter), "parameter")), false);
    } catch (const Error& error) {
        if (const auto* placed = dynamic_cast<const NotationError*>(&error))
            m_network->underline(placed->span());
        setStatus(m_networkStatus, error.what(), true);
    }
}

} // namespace cairn

#include "widgets/experiment/setting_prompts.h"

#include "core/train/objective.h"
#include "widgets/base/strings.h"

namespace cairn {

std::vector<SettingPrompt> SettingPrompt::common() {
    return {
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
         {"val_loss", "val_accuracy", "val_auc"}},
        {"seed", tr("Seed"),
         tr("Settles the first weights, the order of the batches and, unless that has its own, the split.")},
    };
}

std::vector<SettingPrompt> SettingPrompt::rare() {
    const QString found = tr("from the file");
    const QString off = tr("off");
    const QStringList flags{"", "true", "false"};
    QStringList losses{""};
    for (const std::string& name : lossNames())
        losses << qs(name);
    return {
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
        {"data.split_seed", tr("Split seed"), tr("Draws the split."), tr("the seed")},
        {"data.copies",
         tr("Copies"),
         tr("Whether identical rows stay in one part of the split."),
         tr("from the data"),
         {"", "together", "apart"}},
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
         tr("standard"),
         {"", "standard", "none"}},
        {"data.columns", tr("Column order"), tr("The inputs in order, as in [\"age\", \"city_Oslo\"]."),
         tr("as in the table")},
        {"data.codes", tr("Coded categories"), tr("Categories that are one number, as in { size = [\"S\", \"L\"] }."),
         tr("none")},
        {"data.classes", tr("Class order"), tr("What each output stands for, as in [\"dog\", \"cat\"]."), tr("sorted")},
        {"data.size", tr("Image size"), tr("Height and width, as in [32, 32]."), found},
        {"data.channels", tr("Channels"), tr("1 for grey, 3 for colour."), found, {"", "1", "3"}},
        {"data.pixels",
         tr("Pixels"),
         tr("\"raw\" takes them as stored: not upright, and without transparency or 16 bits."),
         tr("as a viewer shows them"),
         {"", "raw"}},
        {"data.mean", tr("Input mean"), tr("Subtracted from each input; from an image, after dividing by 255."), "0"},
        {"data.std", tr("Input std"), tr("Divides the result."), "1"},
        {"data.target_mean", tr("Target mean"), tr("Subtracted from a target that is a number."), tr("as Scale says")},
        {"data.target_std", tr("Target std"), tr("Divides the result."), tr("as Scale says")},
        {"data.delimiter", tr("Delimiter"), tr("What separates the cells."), found, {"", ",", ";", "tab", "space"}},
        {"data.decimal", tr("Decimal mark"), tr("The point or the comma in 3.5."), found, {"", ".", ","}},
        {"data.encoding", tr("Encoding"), tr("As in windows-1252."), found},
        {"data.date_order", tr("Date order"), tr("How to read 03/04/2020."), found, {"", "dmy", "mdy", "ymd"}},
        {"data.sheet", tr("Sheet"), tr("A workbook's sheet, by name or position."), found},
        {"data.header", tr("Header"), tr("Whether the first row names the columns."), found, flags},
        {"data.skip_rows", tr("Skip rows"), tr("The rows above the table."), found},
        {"data.missing", tr("Missing"), tr("More spellings of an empty cell, as in [\"-200\"]."), tr("the usual ones")},
        {"data.not_missing", tr("Not missing"), tr("Spellings to keep as values, as in [\"NA\"]."), found},
        {"data.find_missing_codes", tr("Missing codes"),
         tr("Whether a far-off number such as -999 that fills many cells is missing."), tr("look for them"), flags},
    };
}

} // namespace cairn

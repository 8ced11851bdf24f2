#include "core/export/python_export.h"

#include "core/base/lists.h"
#include "core/base/value_lists.h"
#include "core/checkpoint/convert.h"
#include "core/checkpoint/json.h"
#include "core/checkpoint/writer.h"
#include "core/export/python_names.h"
#include "core/network/python/reading/standalone.h"
#include "core/platform/memory.h"
#include "core/platform/new_folder.h"
#include "core/run/run_data.h"
#include "core/run/storage/stored_run.h"
#include "core/train/optimizer_settings.h"

#include <QResource>

#include <algorithm>
#include <set>

namespace cairn {
namespace {

/// A script from resources/export, with the lines between "# <name>" and "# </name>" replaced.
std::string fromTemplate(const char* file, const std::vector<std::pair<std::string, std::string>>& blocks = {}) {
    std::string text = QResource(QString(":/export/") + file).uncompressedData().toStdString();
    for (const auto& [name, code] : blocks) {
        const auto lineStart = [&](const std::string& mark) { return text.rfind('\n', text.find(mark)) + 1; };
        const std::size_t first = lineStart(concat("# <", name, '>'));
        const std::size_t last = lineStart(concat("# </", name, '>'));
        const std::string kept = text.substr(text.find('\n', first) + 1, last - text.find('\n', first) - 1);
        text.replace(first, text.find('\n', last) + 1 - first, code == "keep" ? kept : code);
    }
    return text;
}

std::string constructor(const Call& call) {
    return concat(formatCall({.name = call.name, .arguments = call.arguments}), call.arguments.empty() ? "()" : "");
}

std::string layerCode(const Call& call, const std::string& indent) {
    if (call.children.empty())
        return call.name.ends_with("Softmax") ? concat("nn.", call.name, "(dim=1)") : "nn." + constructor(call);
    const bool isNamed =
        call.name == "Residual" || std::ranges::any_of(call.children, [](auto& child) { return !child.label.empty(); });
    std::string code = call.name == "Residual" ? "Residual([\n"
                       : isNamed               ? "nn.Sequential(OrderedDict([\n"
                                               : "nn.Sequential(\n";
    std::string roles;
    for (std::size_t position = 0; position < call.children.size(); ++position) {
        const Call& child = call.children[position];
        const std::string name = child.label.empty() ? std::to_string(position) : child.label;
        const std::string inner = layerCode(child, indent + "    ");
        code += concat(indent, "    ", isNamed ? concat("(\"", name, "\", ", inner, ')') : inner, ",\n");
        if (!child.keyword.empty())
            roles += concat(", ", child.keyword, "=\"", name, '"');
    }
    return concat(code, indent, call.name == "Residual" ? concat(']', roles, ')') : isNamed ? "]))" : ")");
}

std::string modelScript(const Network& network) {
    const std::string code = layerCode({.name = "Sequential", .children = network.calls()}, "    ");
    const auto keepIf = [&](std::string_view word) { return code.find(word) == std::string::npos ? "" : "keep"; };
    return fromTemplate("model.py", {{"imports", keepIf("OrderedDict")},
                                     {"residual", keepIf("Residual(")},
                                     {"network", concat("    return ", code, '\n')}});
}

/// `source/` and the model.py that builds the network from it.
std::vector<python::SourceFile> sourceScripts(const Network& network) {
    std::vector<python::SourceFile> files = python::standaloneFiles(network.text());
    std::set<std::string> packages;
    for (python::SourceFile& file : files) {
        // The paths come from a checkpoint, which may be a stranger's.
        Path path = Path(file.path).lexically_normal();
        if (path.is_absolute() || std::ranges::count(path, Path("..")) > 0 || !path.has_filename())
            throw Error("The network's source names a file outside its own folder: ", inQuotes(file.path), '.');
        // A notebook's name need not be a module's.
        if (&file == files.data() && (path.extension() != ".py" || path.stem().string().find('.') != std::string::npos))
            path.replace_filename("network_script.py");
        file.path = (Path("source") / path).generic_string();
        for (Path folder = Path(file.path).parent_path(); !folder.empty(); folder = folder.parent_path())
            packages.insert((folder / "__init__.py").generic_string());
    }
    std::string script = Path(files[0].path).replace_extension().generic_string();
    std::ranges::replace(script, '/', '.');
    for (const std::string& package : packages)
        if (std::ranges::count(files, package, &python::SourceFile::path) == 0)
            files.push_back({package});
    const std::string settings =
        concat("SCRIPT = ", formatJson(script), "\nINPUTS = ", formatJson(listOf(network.inputs(), &FieldType::name)),
               "\nROW_SHAPE: list[int] = ", formatJson(listOf(network.rowShapeForForward())),
               "\nOUTPUT_WIDTH = ", elementCount(network.output()), '\n');
    files.insert(files.begin(), {"model.py", fromTemplate("source_model.py", {{"settings", settings}})});
    return files;
}

std::string lossCode(const Loss& loss) {
    Call call = parseCall(loss.text, "loss");
    std::erase_if(call.arguments, [](const Argument& argument) { return argument.keyword.ends_with("weight"); });
    std::string module = "nn." + constructor(call);
    if (!loss.weights.empty())
        module.insert(module.size() - 1,
                      concat(call.arguments.empty() ? "" : ", ", loss.isBinary() ? "pos_" : "", "weight=torch.tensor(",
                             formatLiteral(listOf(std::span(loss.weights).subspan(loss.isBinary() ? 1 : 0))),
                             ").float()"));
    const char* const outputs =
        loss.kind == Loss::Kind::LogOfProbability ? "outputs.clamp_min(1e-30).log()" : "outputs";
    const bool takesIndices = loss.kind >= Loss::Kind::CrossEntropy && loss.kind <= Loss::Kind::LogOfProbability;
    return concat("    loss: Tensor = ", module, '(', outputs,
                  takesIndices ? ", targets.long())\n" : ", targets[:, None])\n");
}

std::string trainScript(const RunCheckpoint& checkpoint, const Loss& loss) {
    const Experiment& experiment = checkpoint.record.experiment;
    const Recipe& recipe = experiment.recipe;
    const auto orNone = [](const auto& value) { return value ? formatLiteral(*value) : "None"; };
    const std::vector<std::string> changes = mapped(checkpoint.state.rateChanges, [](const RateChange& change) {
        return concat(change.afterEpoch + 1, ": ", formatExact(change.rate));
    });
    const auto call = [](const Call& parsed, std::string_view first) {
        return constructor(parsed).insert(parsed.name.size() + 1, concat(first, parsed.arguments.empty() ? "" : ", "));
    };
    const std::string scheduler =
        recipe.scheduler.empty()
            ? "None"
            : "torch.optim.lr_scheduler." + call(parseCall(recipe.scheduler, "scheduler"), "optimizer");
    return fromTemplate(
        "train.py",
        {{"settings",
          concat("SEED = ", experiment.seed, "\nEPOCHS = ", experiment.epochs,
                 "\nBATCH_SIZE: int | None = ", orNone(recipe.batchSize), "\nDROP_LAST = ", summary(recipe.dropLast),
                 "\nPATIENCE: int | None = ", orNone(experiment.patience), "\nMONITOR = \"",
                 monitorName(experiment.monitor), "\"\nCLIP_NORM: float | None = ", orNone(recipe.clipNorm),
                 "\nCLIP_VALUE: float | None = ", orNone(recipe.clipValue), "\nFROZEN: list[str] = ",
                 formatJson(listOf(recipe.freeze)), "\nRATE_FROM_EPOCH: dict[int, float] = {", joined(changes), "}\n")},
         {"loss", lossCode(loss)},
         {"optimizer", concat("    optimizer = torch.optim.",
                              call(OptimizerSettings(recipe.optimizer).arguments.canonical(), "model.parameters()"),
                              "\n    scheduler = ", scheduler, '\n')}});
}

Value preprocessingForPython(const RunCheckpoint& checkpoint, const Objective& objective) {
    const Loss& loss = objective.loss;
    const RunRecord& record = checkpoint.record;
    const DataSpec& spec = record.experiment.data;
    const std::optional<Threshold>& threshold = checkpoint.threshold;
    const bool givesProbabilities =
        loss.kind == Loss::Kind::BinaryCrossEntropy || loss.kind == Loss::Kind::LogOfProbability;
    Dict stored = *toValue(record.preprocessing).getIf<Dict>();
    extend(
        stored.entries,
        {{"classes", listOf(record.preprocessing.classes)},
         {"inputs", listOf(objective.network.inputs(), &FieldType::name)},
         {"missing", listOf(spec.table.missing)},
         {"decimal", spec.table.decimal},
         {"raw_pixels", spec.image.raw},
         {"bits", spec.image.bits.value_or(16)},
         {"outputs", givesProbabilities ? "probabilities" : "logits"},
         {"threshold",
          threshold ? Value::dict({{"class", threshold->label}, {"probability", threshold->probability}}) : Value()}});
    return stored;
}

/// With nothing packed, which can take far more memory.
Bytes unpacked(const Field& field, std::int64_t rows) {
    if (field.packed.empty())
        return field.values;
    const std::int64_t width = field.rowShape[0];
    requireMemory(static_cast<double>(rows) * static_cast<double>(width) * sizeof(float),
                  concat(counted(rows, "row"), " of ", counted(width, "input")),
                  "Put the columns with the most categories in data.ignore.");
    std::vector<float> all(rows * width);
    for (std::int64_t row = 0; row < rows; ++row)
        field.unpackRow(row, all.data() + row * width);
    return Bytes::own(std::move(all));
}

Value tensorsOf(const Samples& samples, const Network& network) {
    const auto tensorOf = [&](const Field& field) {
        return Array(field.storedDtype(), TensorType::batchOf(samples.rows, field.rowShape).shape,
                     unpacked(field, samples.rows));
    };
    std::vector<Value> tensors;
    for (const FieldType& input : network.inputs())
        tensors.emplace_back(tensorOf(*std::ranges::find(samples.inputs, input.name, &Field::name)));
    tensors.emplace_back(tensorOf(samples.target.value()));
    return Value::tuple(tensors);
}

std::vector<std::string> caveats(const RunRecord& record, const Network& network) {
    std::vector<std::string> notes;
    if (record.origin.kind != Origin::Kind::Seed)
        notes.emplace_back(
            "This run began from another checkpoint. train.py begins from the seed, so its curve differs.");
    if (record.experiment.recipe.augmentation.any())
        notes.emplace_back("train.py does not flip or crop the images.");
    if (network.isFromPython())
        notes.emplace_back("The folder source holds the code that the checkpoint records, and the scripts run it. "
                           "Read it first if the checkpoint is not your own.");
    const auto drops = [](const Operation& operation) {
        return operation.kind->family == OperationKind::Family::Dropout;
    };
    if (std::ranges::any_of(network.trace({2, true}).operations, drops))
        notes.emplace_back("PyTorch draws other dropout masks, so the curve of train.py differs by their noise.");
    return notes;
}

} // namespace

Exported exportToPython(RunCheckpoint checkpoint, const Path& out, const Path& movedData, const Progress& progress) {
    const std::vector<std::string> renamed = renameReservedLayers(checkpoint);
    RunRecord& record = checkpoint.record;
    const Objective objective = objectiveOf(record);
    Exported exported{{"model.py", "predict.py", "train.py", "preprocessing.json", "weights.pt", "weights.safetensors"},
                      caveats(record, objective.network)};
    extend(exported.notes, renamed);
    const std::vector<python::SourceFile> model =
        objective.network.isFromPython()
            ? sourceScripts(objective.network)
            : std::vector<python::SourceFile>{{"model.py", modelScript(objective.network)}};
    if (objective.network.isFromPython())
        exported.files.emplace_back("source");
    const bool showsPictures = !record.preprocessing.imageShape.empty() && !record.experiment.data.image.raw;
    if (showsPictures)
        exported.files.emplace_back("pictures.py");
    std::shared_ptr<const Dataset> data;
    try {
        data = loadRunData(record, movedData, progress);
        exported.files.emplace_back("data.pt");
    } catch (const DataNotFound& absent) {
        exported.notes.push_back(concat("train.py has no data.pt to train on. ", absent.what()));
    }
    NewFolder made(out);
    for (const std::string& file : exported.files)
        if (std::filesystem::exists(out / file))
            throw Error(out.string(), " already holds ", file, ". Choose another folder.");
    const Path folder = made.draft();
    for (const auto& [path, text] : model) {
        std::filesystem::create_directories((folder / path).parent_path());
        replaceFile(folder / path, text);
    }
    replaceFile(folder / "predict.py", fromTemplate("predict.py"));
    if (showsPictures)
        replaceFile(folder / "pictures.py", fromTemplate("pictures.py"));
    replaceFile(folder / "train.py", trainScript(checkpoint, objective.loss));
    replaceFile(folder / "preprocessing.json", formatJson(preprocessingForPython(checkpoint, objective), 2) + '\n');
    saveWeights(folder / "weights.pt", checkpoint.state.trainer.model);
    saveWeights(folder / "weights.safetensors", checkpoint.state.trainer.model);
    if (data)
        saveCheckpoint(folder / "data.pt",
                       Value::dict({{"fit", tensorsOf(data->of(Split::Fit), objective.network)},
                                    {"validation", tensorsOf(data->of(Split::Validation), objective.network)}}));
    made.publish();
    return exported;
}

} // namespace cairn

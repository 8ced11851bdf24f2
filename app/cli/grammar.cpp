#include "app/cli/grammar.h"

#include "core/base/lists.h"
#include "core/run/version.h"

#include <CLI/CLI.hpp>

namespace cairn::cli {
namespace {

/// Declares the commands, and remembers the one that was given.
class Grammar {
public:
    explicit Grammar(Options& options) : m_options(options) {
        m_app.require_subcommand(0, 1)->set_version_flag("--version", versionText);
        m_app.add_flag("--json", options.json, "Print one JSON object and nothing else");
        m_app.footer("Exit status: 0 for success, 1 for a negative answer, 2 for an error.\n\nExamples:\n"
                     "  cairn-cli train data/listings.toml --out runs/first\n  cairn-cli inspect model.pth\n"
                     "  cairn-cli train --help");
        declareRunCommands();
        declareFileCommands();
        declareModelCommands();
        declareBatchCommands();
    }

    Command parse(int argc, char** argv) {
        try {
            m_app.parse(argc, argv);
        } catch (const CLI::Success& asked) {
            m_app.exit(asked);
            return nullptr;
        } catch (const CLI::ParseError& error) {
            if (m_app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-')
                throw Error("There is no command called ", inQuotes(argv[1]), ". ",
                            suggestion(argv[1], mapped(m_app.get_subcommands({}),
                                                       [](const CLI::App* command) { return command->get_name(); })));
            throw Error(error.what(), ". See --help.");
        }
        if (!m_chosen)
            throw Error("Name a command, such as train or inspect. See --help.");
        return m_chosen;
    }

private:
    CLI::App* add(const std::string& name, Command command, const std::string& purpose, const std::string& example) {
        CLI::App* sub = m_app.add_subcommand(name, purpose)->fallthrough();
        sub->footer(concat("Example:\n  cairn-cli ", name, ' ', example));
        return sub->callback([this, command] { m_chosen = command; });
    }

    static CLI::Option* path(CLI::App* command, const std::string& name, Path& field, const std::string& help) {
        return command
            ->add_option_function<std::string>(
                name, [&field](const std::string& text) { field = text; }, help)
            ->type_name("PATH");
    }

    static CLI::Option* repeated(CLI::App* command, const std::string& name, std::vector<std::string>& field,
                                 const std::string& help) {
        // Taken one at a time, because CLI11 would split a value that holds commas or brackets.
        return command
            ->add_option_function<std::string>(
                name, [&field](const std::string& text) { field.push_back(text); }, help)
            ->trigger_on_parse();
    }

    void takeOverrides(CLI::App* command) {
        repeated(command, "--set", m_options.overrides, "Change a setting, as in train.epochs=5")
            ->type_name("KEY=VALUE");
    }
    void takeMovedData(CLI::App* command) { path(command, "--data", m_options.data, "Where the run's data is now"); }
    void takeLocation(CLI::App* command) {
        command->add_option("--weights", m_options.load.location, "Which of the file's sets of weights");
    }
    void takeLoad(CLI::App* command) {
        takeLocation(command);
        command->add_flag("--repair", m_options.load.repair, "Repair the keys as match proposes");
        command->add_flag("--partial", m_options.load.partial, "Load what fits, and leave the rest random");
    }
    void takeLimits(CLI::App* command) {
        command->add_option("--epochs", m_options.epochs, "The total number of epochs");
        command->add_option("--patience", m_options.patience, "Stop this many epochs after the best; 0 for never");
    }
    void takeExperiment(CLI::App* command) {
        path(command, "--experiment", m_options.experiment, "The network and data, for a file that records none");
        takeOverrides(command);
    }
    void takeModel(CLI::App* command) {
        takeExperiment(command);
        takeLoad(command);
        takeMovedData(command);
    }

    void takeTensorsOnly(CLI::App* command) {
        command->add_flag("--tensors-only", m_options.tensorsOnly,
                          "Save a plain copy of each tensor, and nothing else");
    }
    void takeNetwork(CLI::App* command) {
        repeated(command, "--network", m_options.networks, "The layers, model.py:Net, or auto for Cairn's proposal");
    }

    void takeThreshold(CLI::App* command) {
        command->add_option("--threshold", m_options.threshold, "Say this one of two classes from this probability on")
            ->type_name("CLASS=P");
    }

    void declareRunCommands() {
        CLI::App* sub = add("train", train, "Train an experiment", "houses.toml --out runs/first --set train.epochs=5");
        path(sub, "EXP", m_options.first, "The experiment file")->required();
        path(sub, "--out", m_options.out, "The new run's folder")->required();
        path(sub, "--init", m_options.init, "Start from these weights");
        takeOverrides(sub);
        takeLimits(sub);
        takeLoad(sub);

        sub = add("resume", resume, "Go on exactly where a run or a checkpoint left off", "runs/first --epochs 100");
        path(sub, "RUN", m_options.first, "A run, or a checkpoint file")->required();
        path(sub, "--out", m_options.out, "The new run's folder, when going on from a file");
        path(sub, "--optimizer", m_options.optimizerFile, "Optimizer state that was saved on its own");
        sub->add_option("--first-epoch", m_options.script.firstEpoch, "Whether the script counted from 0 or from 1")
            ->check(CLI::Range(0, 1));
        sub->add_option("--epochs-done", m_options.script.epochsDone, "How many epochs the script had finished")
            ->check(CLI::NonNegativeNumber)
            ->excludes("--first-epoch");
        sub->add_option("--optimizer-is", m_options.script.optimizer, "Which of the two wrote an old file")
            ->check(CLI::IsMember({"Adam", "AdamW"}));
        sub->add_option("--plateau-follows", m_options.script.plateau, "What the script gave its ReduceLROnPlateau")
            ->check(CLI::IsMember({"val_loss", "val_accuracy", "other"}));
        takeLimits(sub);
        takeModel(sub);

        sub = add("branch", branch, "Start a new run from a past epoch",
                  "runs/first --epoch 20 --out runs/slower --set 'train.optimizer=Adam(lr=1e-4)'");
        path(sub, "RUN", m_options.first, "The parent run")->required();
        sub->add_option("--epoch", m_options.epoch, "The last epoch that the two share")->required();
        path(sub, "--out", m_options.out, "The new run's folder")->required();
        takeOverrides(sub);
        takeLimits(sub);
        takeMovedData(sub);

        sub =
            add("checkout", checkout, "Rebuild the checkpoint of any past epoch", "runs/first --epoch 20 --out 20.pt");
        path(sub, "RUN", m_options.first, "The run")->required();
        sub->add_option("--epoch", m_options.epoch, "The epoch, counting from 1; 0 is the untrained start")->required();
        path(sub, "--out", m_options.out, "The file to write")->required();
        takeMovedData(sub);

        sub = add("verify", verify, "Replay a run and check its record", "runs/first");
        path(sub, "RUN", m_options.first, "The run")->required();
        sub->add_option("--from", m_options.firstEpoch, "The first epoch to check");
        sub->add_option("--to", m_options.lastEpoch, "The last epoch to check");
        takeMovedData(sub);
    }

    void declareFileCommands() {
        CLI::App* sub = add("data", data, "Show what Cairn reads in a table, arrays or a folder of images",
                            "houses.csv --target price");
        path(sub, "SOURCE", m_options.first, "The data, or an experiment")->required();
        sub->add_option("--target", m_options.target,
                        "Show the split for this target, and the columns that give it away");
        takeOverrides(sub);

        sub = add("inspect", inspect, "Show what a checkpoint holds", "model.pth --stats");
        path(sub, "FILE", m_options.first, "The checkpoint")->required();
        sub->add_flag("--stats", m_options.statistics, "Read every tensor, for its range, mean and NaNs");
        takeLocation(sub);

        sub = add("convert", convert, "Save a checkpoint's weights as .pt or .safetensors",
                  "model.ckpt model.safetensors");
        path(sub, "FILE", m_options.first, "The checkpoint")->required();
        path(sub, "OUT", m_options.second, "The file to write")->required();
        takeTensorsOnly(sub);
        takeLocation(sub);

        sub = add("match", match, "Report how a checkpoint fits a network",
                  "model.pth --network 'Linear(18, 128), ReLU, Linear(128, 1)'");
        path(sub, "FILE", m_options.first, "The checkpoint")->required();
        takeNetwork(sub);
        path(sub, "--out", m_options.out, "Save the weights here, with their keys repaired");
        takeTensorsOnly(sub);
        takeExperiment(sub);
        takeLocation(sub);
    }

    void declareModelCommands() {
        CLI::App* sub = add("evaluate", evaluate, "Score a checkpoint", "runs/first --split test");
        path(sub, "CKPT", m_options.first, "A checkpoint, or a run for its best.pt")->required();
        sub->add_option("--split", m_options.split, "The rows to score")
            ->check(CLI::IsMember({"validation", "test", "fit"}));
        takeNetwork(sub);
        takeThreshold(sub);
        takeModel(sub);

        sub = add("threshold", threshold, "Store the probability from which a checkpoint says a class",
                  "runs/first fraud=0.2");
        path(sub, "CKPT", m_options.first, "A checkpoint, or a run for its best.pt")->required();
        sub->add_option("CLASS=P", m_options.threshold, "Or none, to say the likelier class again")->required();

        sub = add("predict", predict, "Print predictions as CSV", "runs/first new_houses.csv");
        path(sub, "CKPT", m_options.first, "A checkpoint, or a run for its best.pt")->required();
        path(sub, "INPUT", m_options.second, "A table, arrays, an image or a folder of images")->required();
        path(sub, "--out", m_options.out, "Write the CSV here, or as .npz the outputs of the bare forward pass");
        sub->add_flag("--fill", m_options.fill, "Fill a column that has no value at all");
        takeNetwork(sub);
        takeThreshold(sub);
        takeModel(sub);

        sub = add("compare", compare, "Say how two checkpoints differ", "runs/first/best.pt runs/first/latest.pt");
        path(sub, "A", m_options.first, "A checkpoint, or a run for its best.pt")->required();
        path(sub, "B", m_options.second, "Another")->required();
        takeNetwork(sub);
        takeModel(sub);

        sub = add("export", exportModel, "Write a model as plain PyTorch", "runs/first --out python");
        path(sub, "CKPT", m_options.first, "A checkpoint, or a run for its best.pt")->required();
        path(sub, "--out", m_options.out, "The folder to write")->required();
        takeMovedData(sub);
    }

    void declareBatchCommands() {
        CLI::App* sub =
            add("sweep", sweep, "Train many variations of an experiment",
                "houses.toml --vary train.batch_size=32 --vary train.batch_size=128 --seeds 3 --out runs/sizes");
        path(sub, "EXP", m_options.first, "The experiment, or the folder of a sweep to go on with")->required();
        path(sub, "--out", m_options.out, "The folder for the runs");
        repeated(sub, "--vary", m_options.variations, "One value of a setting; repeat it for each")
            ->type_name("KEY=VALUE");
        sub->add_option("--seeds", m_options.seeds, "Runs of each variation");
        sub->add_option("--random", m_options.draws, "Draw this many variations instead of the whole grid");
        sub->add_option("--jobs", m_options.jobs, "Runs at a time; by default enough to fill the cores");
        sub->add_option("--trial", m_options.trial, "Train only this trial, counting from 0");
        sub->add_flag("--slurm", m_options.slurm, "Submit the trials as a Slurm job array");
        repeated(sub, "--sbatch", m_options.sbatchOptions, "An option for sbatch, as in --sbatch=--time=30");
        takeOverrides(sub);

        sub = add("lesson", lesson, "List the lessons, or run one and check its claims", "latest-overwrites-best");
        path(sub, "NAME", m_options.first, "A lesson's name, or its file");
        sub->add_option("--seed", m_options.seed, "Another seed");
        path(sub, "--data", m_options.data, "Your own table, for the lessons that take one");
        sub->add_option("--target", m_options.target, "The column of that table to predict");
        takeOverrides(sub);
    }

    Options& m_options;
    CLI::App m_app{"Cairn trains small networks, and tells you exactly what is in their checkpoints.", "cairn-cli"};
    Command m_chosen = nullptr;
};

} // namespace

Command parseCommandLine(int argc, char** argv, Options& options) {
    return Grammar(options).parse(argc, argv);
}

} // namespace cairn::cli

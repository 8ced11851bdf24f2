#pragma once

#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/tracing/tracer.h"

namespace cairn::python {

/// Joins an evaluator to a tracer: it gives the known library its tensors, and reads modules back.
class TorchRuntime {
public:
    explicit TorchRuntime(Evaluator& evaluator);
    TorchRuntime(const TorchRuntime&) = delete;
    TorchRuntime& operator=(const TorchRuntime&) = delete;

    Tracer& tracer() { return m_tracer; }
    Any wrap(TracedTensor* tensor);
    static bool isModule(Any value) {
        return value.as<Instance>() && value.as<Instance>()->attributes.find("_modules");
    }

    /// The tree of a module, whose tensors are the state dict from now on. The values are those of its own entries.
    Module adopt(Instance* network, std::vector<ValueId>& values);
    /// Fills in what each module has put out.
    void addOutputs(Module& module) const;

    /// Runs `work`, and gives an Error of the tracer the line that the evaluator has come to.
    template <typename Work>
    auto atLine(const Work& work) {
        try {
            return work();
        } catch (const PythonError&) {
            throw;
        } catch (const Error& error) {
            m_python.refuse(error.what());
        }
    }

private:
    TracedTensor* tensorIn(Any value);
    Value settingOf(Any value);
    Any apply(CallArguments& arguments);
    Any literal(Any numbers, Any shape, Any dtype);
    Any callModule(CallArguments& arguments);
    Module treeOf(Instance* module, const std::string& path, std::vector<ValueId>& values);
    void addEntries(Instance* owner, Module& module, bool areParameters, std::vector<ValueId>& values);

    Evaluator& m_python;
    Tracer m_tracer;
    Class* m_tensorClass = nullptr;
    std::map<const Instance*, std::string> m_paths;
    std::map<std::string, Shape> m_outputs;
    /// The tuples that would be a torch.Size.
    std::set<const List*> m_shapes;
};

} // namespace cairn::python

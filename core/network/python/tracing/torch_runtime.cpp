#include "core/network/python/tracing/torch_runtime.h"

#include "core/base/dotted_path.h"
#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"

namespace cairn::python {
namespace {

/// About what recording one operation costs beside a step of the evaluator.
constexpr std::size_t stepsOfOperation = 100;

} // namespace

TorchRuntime::TorchRuntime(Evaluator& evaluator) : m_python(evaluator) {
    // See resources/known/primitives.pyi.
    const auto define = [this](const char* name, std::size_t count, const std::function<Any(CallArguments&)>& work) {
        const auto checked = [=, this](CallArguments& arguments) {
            if (arguments.positional.size() < count)
                m_python.raise("TypeError", "an argument is missing.");
            return atLine([&] { return work(arguments); });
        };
        m_python.primitives()->names.set(name, m_python.native(name, checked, true));
    };
    const auto tensor = [this](const CallArguments& given, std::size_t at = 0) {
        return tensorIn(given.positional[at]);
    };
    define("apply", 1, [this](CallArguments& given) { return apply(given); });
    define("call_module", 2, [this](CallArguments& given) { return callModule(given); });
    define("literal", 3, [this](CallArguments& given) {
        return literal(given.positional[0], given.positional[1], given.positional[2]);
    });
    define("view", 2, [=, this](CallArguments& given) {
        m_python.spend(stepsOfOperation);
        return wrap(m_tracer.view(tensor(given),
                                  functionArguments(*findOperation("reshape"), {{"", settingOf(given.positional[1])}}),
                                  m_python.line()));
    });
    define("write", 2, [=, this](CallArguments& given) {
        m_python.spend(stepsOfOperation);
        m_tracer.write(tensor(given), tensor(given, 1), m_python.line());
        return given.positional[0];
    });
    define("become", 2, [=, this](CallArguments& given) {
        Instance* const other = wrap(m_tracer.alias(tensor(given, 1))).as<Instance>();
        Instance* const own = given.positional[0].as<Instance>();
        if (!own)
            m_python.raise("TypeError", "it needs a tensor.");
        if (m_tracer.isInForward() && own->tensor && own->tensor->pass == 0)
            m_python.refuse("This changes a weight or a buffer during forward(), which Cairn cannot follow.");
        own->tensor = other->tensor;
        for (const Mapping::Item& item : other->attributes.items())
            own->attributes.set(item.name, item.value);
        return given.positional[0];
    });
    define("is_changed", 1, [=, this](CallArguments& given) { return m_tracer.isChanged(tensor(given)); });
    define("is_shape", 1, [this](CallArguments& given) { return m_shapes.contains(given.positional[0].as<List>()); });
    define("is_stored", 1, [=](CallArguments& given) { return tensor(given)->entry.has_value(); });
    define("is_frozen", 1, [=, this](CallArguments& given) {
        return tensor(given)->entry && isWithinAny(tensor(given)->entry->key, m_tracer.mode().frozen);
    });
    define("in_forward", 0, [this](CallArguments&) { return m_tracer.isInForward(); });
    define("in_training", 0, [this](CallArguments&) { return m_tracer.isInForward() && m_tracer.mode().isTraining; });
    define("record_gradients", 1, [this](CallArguments& given) {
        return std::exchange(m_tracer.recordsGradients, m_python.isTrue(given.positional[0]));
    });
}

Any TorchRuntime::wrap(TracedTensor* tensor) {
    if (!m_tensorClass)
        m_tensorClass = m_python.attribute(m_python.knownModule("torch"), "Tensor").as<Class>();
    Instance* const instance = m_python.make<Instance>();
    instance->type = m_tensorClass;
    instance->tensor = tensor;
    instance->line = m_python.line();
    const Any shape = m_python.tuple({tensor->type.shape.begin(), tensor->type.shape.end()});
    m_shapes.insert(shape.as<List>());
    instance->attributes.set("shape", shape);
    instance->attributes.set("dtype", m_python.text(std::string(dtypeName(tensor->type.dtype))));
    return instance;
}

TracedTensor* TorchRuntime::tensorIn(Any value) {
    if (!m_python.needed(value).as<Instance>() || !value.as<Instance>()->tensor)
        m_python.raise("TypeError", "it needs a tensor, and gets a ", m_python.typeOf(value)->name, '.');
    return value.as<Instance>()->tensor;
}

Value TorchRuntime::settingOf(Any value) {
    const Evaluator::Deeper deeper(m_python);
    if (m_python.needed(value).isNone())
        return {};
    if (value.as<Text>())
        return m_python.textOf(value);
    if (value.as<List>())
        return listOf(m_python.itemsOf(value), [this](Any item) { return settingOf(item); });
    if (value.as<Instance>())
        return settingOf(m_python.callMethod(value, "item"));
    return value.isFlag() ? Value(value.whole() != 0) : value.isWhole() ? Value(value.whole()) : m_python.realOf(value);
}

Any TorchRuntime::apply(CallArguments& arguments) {
    m_python.spend(stepsOfOperation + 10 * arguments.positional.size());
    const OperationKind* const kind = findOperation(m_python.textOf(arguments.positional[0]));
    if (!kind)
        m_python.refuse("Cairn does not know ", m_python.textOf(arguments.positional[0]), '.');
    const std::vector<TracedTensor*> inputs = mapped(std::span(arguments.positional).subspan(1), [this](Any value) {
        return value.isNone() ? nullptr : tensorIn(value);
    });
    if (!inputs.empty() && !inputs[0])
        m_python.raise("TypeError", kind->name, " needs a tensor, and gets None.");
    const Arguments given = functionArguments(*kind, mapped(arguments.keywords, [this](const auto& one) {
        return Argument{one.first, settingOf(one.second)};
    }));
    const std::vector<TracedTensor*> results = m_tracer.call(*kind, given, inputs, m_python.line());
    if (!inputs.empty() && results[0] == inputs[0])
        return arguments.positional[1];
    return results.size() == 1 ? wrap(results[0])
                               : m_python.tuple(mapped(results, [this](auto* one) { return wrap(one); }));
}

Any TorchRuntime::literal(Any numbers, Any shape, Any dtype) {
    m_python.spend(stepsOfOperation);
    std::vector<double> values = mapped(m_python.itemsOf(numbers), [this](Any one) { return m_python.realOf(one); });
    if (std::ranges::any_of(m_python.itemsOf(numbers),
                            [](Any one) {
                                return one.isWhole() &&
                                       std::abs(one.real()) >= static_cast<double>(std::int64_t{1} << 53);
                            }) &&
        m_python.textOf(dtype) == "int64")
        m_python.refuse("Cairn cannot make a tensor from a whole number past 2**53.");
    const Shape sizes = integersIn(settingOf(shape));
    if (elementCount(sizes) != std::ssize(values))
        m_python.raise("ValueError", "the lists of a tensor must be equally long.");
    const OperationKind& kind = *findOperation("literal");
    const Array array(DType::Float64, sizes, Bytes::own(std::move(values)));
    return wrap(
        m_tracer.call(kind, functionArguments(kind, {{"", array}, {"", settingOf(dtype)}}), {}, m_python.line())[0]);
}

Any TorchRuntime::callModule(CallArguments& arguments) {
    if (m_python.isInScript())
        return m_python.unknown("", "Cairn does not run a network on the script's own data.");
    const auto known = m_paths.find(arguments.positional[0].as<Instance>());
    const Any forward = arguments.positional[1];
    arguments.positional.erase(arguments.positional.begin(), arguments.positional.begin() + 2);
    if (known == m_paths.end())
        return m_python.call(forward, std::move(arguments));
    m_python.spend(known->second.size() / 8);
    const Temporarily path(m_tracer.path, known->second);
    const Any result = m_python.call(forward, std::move(arguments));
    const Any first = result.as<List>() && !result.as<List>()->items.empty() ? result.as<List>()->items[0] : result;
    if (first.as<Instance>() && first.as<Instance>()->tensor)
        m_outputs[known->second] = first.as<Instance>()->tensor->type.row();
    return result;
}

void TorchRuntime::addEntries(Instance* owner, Module& module, bool areParameters, std::vector<ValueId>& values) {
    const Any registry = m_python.attribute(owner, areParameters ? "_parameters" : "_buffers");
    for (const Any name : m_python.itemsOf(registry)) {
        const Any value = m_python.item(registry, name);
        if (value.isNone() || (!areParameters && m_python.contains(m_python.attribute(owner, "_unsaved"), name)))
            continue;
        m_python.spend(stepsOfOperation + module.path.size());
        TracedTensor* const tensor = tensorIn(value);
        const DType dtype = tensor->type.dtype;
        const bool isCounter = m_python.textOf(name) == "num_batches_tracked" && dtype == DType::Int64;
        const bool isFilter = tensor->type.shape.size() == 4 && module.arguments.name() == "Conv2d";
        Entry entry{.key = childPath(module.path, m_python.textOf(name)),
                    .shape = tensor->type.shape,
                    .role = areParameters ? Entry::Role::Parameter
                            : isCounter   ? Entry::Role::Counter
                                          : Entry::Role::Buffer,
                    .layout = isFilter ? MemoryLayout::ChannelsLast : MemoryLayout::RowMajor,
                    .sameAs = tensor->entry ? tensor->entry->key : "",
                    .ownDtype = dtype,
                    .isFixed = areParameters && !m_python.isTrue(m_python.attribute(value, "requires_grad")),
                    .line = tensor->entry ? owner->line : value.as<Instance>()->line};
        if (dtype != DType::Float32 && areParameters && !entry.isFixed)
            throw PythonError(entry.line, concat(entry.key, " is ", dtypeName(dtype),
                                                 ", and Cairn trains in float32. Add .float()."));
        if (!tensor->entry) {
            tensor->entry = entry;
            atLine([&] { m_tracer.addToStateDict(tensor); });
            values.push_back(tensor->value);
        }
        module.entries.push_back(std::move(entry));
    }
}

Module TorchRuntime::treeOf(Instance* module, const std::string& path, std::vector<ValueId>& values) {
    const Evaluator::Deeper deeper(m_python);
    m_python.spend(stepsOfOperation + path.size());
    m_paths.emplace(module, path);
    Module tree{.arguments = Arguments({.name = module->type->name}, ""), .path = path, .line = module->line};
    addEntries(module, tree, true, values);
    addEntries(module, tree, false, values);
    const Any children = m_python.attribute(module, "_modules");
    for (const Any name : m_python.itemsOf(children))
        if (const Any child = m_python.needed(m_python.item(children, name)); isModule(child))
            tree.children.push_back(treeOf(child.as<Instance>(), childPath(path, m_python.textOf(name)), values));
    if (module->type->module->isKnown && tree.children.empty()) {
        const auto shown = [this](Any value) { return m_python.show(value, true).value_or("…"); };
        std::vector<std::string> parts = mapped(module->arguments.positional, shown);
        for (const auto& [name, value] : module->arguments.keywords)
            parts.push_back(concat(name, '=', shown(value)));
        tree.call = module->type->name + (parts.empty() ? "" : concat('(', joined(parts), ')'));
    }
    return tree;
}

Module TorchRuntime::adopt(Instance* network, std::vector<ValueId>& values) {
    return treeOf(network, "", values);
}

void TorchRuntime::addOutputs(Module& module) const {
    if (const auto found = m_outputs.find(module.path); found != m_outputs.end())
        module.output = found->second;
    for (Module& child : module.children)
        addOutputs(child);
}

} // namespace cairn::python

#pragma once

#include "core/network/notation/arguments.h"

#include <memory>

namespace cairn {

class Plan;
struct Signal;
struct Window;

/// One tensor of a state dict.
struct Entry {
    enum class Role { Parameter, Buffer, Counter };

    std::string key;
    Shape shape;
    Role role = Role::Parameter;
    /// It starts uniform in ±bound or, if that is 0, filled with `fill`.
    double bound = 0;
    double fill = 0;

    DType dtype() const { return role == Role::Counter ? DType::Int64 : DType::Float32; }
};

/// What a layer is built from. Shapes are those of one row. An empty shape, or an unknownSize in one, stands for
/// what only the data could tell.
struct LayerSite {
    Arguments arguments;
    /// The prefix of its keys: "layers.0".
    std::string path;
    Shape input;
    /// What `?` means as this layer's width: the data's, for the last layer that has a width.
    std::optional<std::int64_t> outputs;
};

/// One layer in one network: its arguments, shapes and initialisation, and the steps of its forward and backward
/// passes. It holds no weights, and does not change once built.
class Layer {
public:
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;
    virtual ~Layer() = default;

    const std::string& type() const { return m_site.arguments.name(); }
    const std::string& path() const { return m_site.path; }
    const Arguments& arguments() const { return m_site.arguments; }
    const Shape& input() const { return m_site.input; }
    const Shape& output() const { return m_output; }
    /// Its own tensors, without those of its children.
    const std::vector<Entry>& entries() const { return m_entries; }
    std::string key(std::string_view name) const { return concat(path(), '.', name); }
    const std::vector<std::unique_ptr<Layer>>& children() const { return m_children; }

    /// Adds its steps to `plan`, and returns its output.
    virtual Signal plan(Plan& plan, Signal input) const = 0;
    /// Multiplications for one row of the forward pass, where they outnumber the outputs.
    virtual double multiplications() const { return 0; }
    /// Whether a training batch of one row makes no sense to it.
    virtual bool needsSeveralRows() const { return false; }
    /// Null unless it slides one over an image.
    virtual const Window* window() const { return nullptr; }

protected:
    explicit Layer(LayerSite site) : m_site(std::move(site)), m_output(m_site.input) {}

    Arguments& given() { return m_site.arguments; }

    void setOutput(Shape shape) { m_output = std::move(shape); }
    void addEntry(std::string_view name, Entry entry);
    void addChild(std::unique_ptr<Layer> child) { m_children.push_back(std::move(child)); }
    /// PyTorch's weight and bias for Linear and convolutions; the first size counts the outputs.
    void addWeightAndBias(const Shape& weight, bool hasBias);
    /// The argument that sets its width, where `?` is the number of outputs that the data needs.
    std::int64_t width(std::string_view name);
    /// The input as channels, height and width; fails if it is not an image.
    Shape imageInput() const;

private:
    LayerSite m_site;
    Shape m_output;
    std::vector<Entry> m_entries;
    std::vector<std::unique_ptr<Layer>> m_children;
};

/// A row of the catalogue of layers.
struct LayerKind {
    std::string_view name;
    std::string_view signature;
    std::unique_ptr<Layer> (*make)(LayerSite);
};

template <typename Kind>
std::unique_ptr<Layer> makeLayer(LayerSite site) {
    return std::make_unique<Kind>(std::move(site));
}

bool isKnown(const Shape& shape);
/// [32, ?, ?], or ? for a shape of unknown rank.
std::string formatOpenShape(const Shape& shape);

} // namespace cairn

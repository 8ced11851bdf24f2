#include "widgets/checkpoints/value_tree.h"

#include "core/base/dotted_path.h"
#include "core/checkpoint/tree.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

namespace cairn {
namespace {

constexpr std::size_t mostRows = 20'000;

/// It is read while the tree is painted, where nothing may throw.
std::string scalarText(const Value& tensor) {
    try {
        return formatScore(tensor.number());
    } catch (const Error& error) {
        return error.what();
    }
}

void collect(const Value& value, const std::string& path, const std::string& wanted, NamedValues& found,
             const Progress& progress) {
    progress.check();
    for (const auto& [name, child] : childrenOf(value)) {
        const std::string own = childPath(path, name);
        const Array* const array = child.getIf<Array>();
        if (lowercased(concat(own, ' ', array ? std::string(dtypeName(array->dtype())) : typeName(child)))
                .find(wanted) != std::string::npos)
            found.emplace_back(own, child);
        else if (found.size() < mostRows)
            collect(child, own, wanted, found, progress);
    }
}

} // namespace

NamedValues rowsOf(const Value& root, const std::string& search, const Progress& progress) {
    NamedValues rows;
    if (!search.empty())
        collect(root, {}, lowercased(search), rows, progress);
    else if (rows = childrenOf(root); rows.empty() || root.getIf<Object>())
        rows = {{root.getIf<Array>() ? std::string(loneTensorName) : "", root}};
    return rows;
}

void ValueTree::Node::open(const NamedValues& values) {
    isOpened = true;
    for (const auto& [childName, child] : std::span(values).first(std::min(values.size(), mostRows)))
        children.push_back({childName, child, this, static_cast<int>(children.size())});
    if (values.size() > mostRows)
        children.push_back(
            {"…",
             concat(formatCount(std::ssize(values) - static_cast<std::int64_t>(mostRows)), " more; search finds them"),
             this, static_cast<int>(mostRows)});
}

ValueTree::ValueTree(QObject* parent) : QAbstractItemModel(parent), m_root(std::make_unique<Node>()) {}

void ValueTree::setRoots(const NamedValues& roots) {
    beginResetModel();
    m_root = std::make_unique<Node>();
    m_root->open(roots);
    endResetModel();
}

ValueTree::Node& ValueTree::nodeAt(const QModelIndex& index) const {
    return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : *m_root;
}

std::string ValueTree::pathAt(const QModelIndex& index) const {
    return index.isValid() ? childPath(pathAt(index.parent()), nodeAt(index).name) : "";
}

QModelIndex ValueTree::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, &nodeAt(parent).children[row]) : QModelIndex();
}

QModelIndex ValueTree::parent(const QModelIndex& index) const {
    const Node* const above = nodeAt(index).parent;
    return above && above != m_root.get() ? createIndex(above->row, 0, above) : QModelIndex();
}

int ValueTree::rowCount(const QModelIndex& parent) const {
    if (parent.column() > 0)
        return 0;
    Node& node = nodeAt(parent);
    if (!node.isOpened)
        node.open(childrenOf(node.value));
    return static_cast<int>(node.children.size());
}

QVariant ValueTree::data(const QModelIndex& index, int role) const {
    const Node& node = nodeAt(index);
    const Array* const array = node.value.getIf<Array>();
    if (role == Qt::ForegroundRole && index.column() == 1)
        return node.value.getIf<Object>() ? colours::latest : colours::neutral;
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const bool isContainer =
        node.value.getIf<Dict>() || (node.value.getIf<Object>() && rowCount(index.siblingAtColumn(0)) > 0);
    const QString text =
        qs(index.column() == 0   ? node.name
           : index.column() == 1 ? (array ? std::string(dtypeName(array->dtype())) : typeName(node.value))
           : array               ? (array->shape().empty() && node.value.isNumber() ? scalarText(node.value)
                                                                                    : formatShape(array->shape()))
           : isContainer ? countText(rowCount(index.siblingAtColumn(0)), tr("%1 entry"), tr("%1 entries")).toStdString()
                         : summary(node.value));
    return role == Qt::DisplayRole ? text : asRichText(text);
}

QVariant ValueTree::headerData(int section, Qt::Orientation, int role) const {
    return role == Qt::DisplayRole ? QStringList{tr("Name"), tr("Type"), tr("Shape or value")}.value(section)
                                   : QVariant();
}

} // namespace cairn

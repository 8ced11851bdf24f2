#pragma once

#include "core/base/progress.h"
#include "core/base/value.h"

#include <QAbstractItemModel>

namespace cairn {

using NamedValues = std::vector<std::pair<std::string, Value>>;

/// What a checkpoint holds, as a tree whose branches are made when they are opened.
class ValueTree : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit ValueTree(QObject* parent);

    void setRoots(const NamedValues& roots);
    const Value& valueAt(const QModelIndex& index) const { return nodeAt(index).value; }
    std::string pathAt(const QModelIndex& index) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return 3; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node {
        std::string name;
        Value value;
        Node* parent = nullptr;
        int row = 0;
        bool isOpened = false;
        std::vector<Node> children;

        void open(const NamedValues& values);
    };

    Node& nodeAt(const QModelIndex& index) const;

    std::unique_ptr<Node> m_root;
};

/// The top rows for a file, or with `search` the values whose path or type holds that text, by their whole paths.
NamedValues rowsOf(const Value& root, const std::string& search, const Progress& progress = {});

} // namespace cairn

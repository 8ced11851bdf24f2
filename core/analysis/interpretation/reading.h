#pragma once

#include "core/data/preprocessing.h"
#include "core/matching/variants.h"

namespace cairn {

/// What weights need around them to mean anything. The layout is a table's columns, or the size of images.
enum class Aspect { Network, Layout, Scaling, Outputs };
inline constexpr std::array aspects{Aspect::Network, Aspect::Layout, Aspect::Scaling, Aspect::Outputs};

template <typename Item>
struct ByAspect : std::array<Item, aspects.size()> {
    Item& of(Aspect aspect) { return (*this)[static_cast<std::size_t>(aspect)]; }
    const Item& of(Aspect aspect) const { return (*this)[static_cast<std::size_t>(aspect)]; }
};

/// One way to settle an aspect, in words.
struct Choice {
    std::string text;
    /// The file itself says so.
    bool isStated = false;

    bool operator==(const Choice&) const = default;
};

/// One way to read a checkpoint. It is all ordinary settings, so that a user could have given it and a run can keep it.
struct Reading {
    std::string network;
    DataSpec data;
    /// The shape of one row under these settings.
    Shape input;
    ByAspect<Choice> choices;
    /// The latest change of each kind that was made to the network.
    std::map<NetworkVariant::Kind, std::string> changes;
    /// How many times the usual margin it must win by.
    double handicap = 1;

    /// Those of the data, with the first in this reading's shape.
    std::vector<FieldType> inputsFor(const Preprocessing& preprocessing) const {
        std::vector<FieldType> inputs = preprocessing.inputs();
        inputs.at(0).rowShape = input;
        return inputs;
    }
};

} // namespace cairn

#pragma once

#include "core/data/images/catalogue.h"

namespace cairn {

/// What a folder's name says about the part of the data that it is.
struct PartName {
    enum class Form {
        /// "seg_train", but also "train_station".
        AmongOtherWords,
        /// "training_set", "TestImages2": nothing else says what is in it.
        Plain,
        /// Those of imagePartNamed().
        Exact
    };

    explicit PartName(const Path& folder);

    std::optional<ImagePart> part;
    Form form = Form::AmongOtherWords;
    /// The words that are neither the part nor about sets of images: "seg".
    std::string subject;
    /// Whether it says only that it is a set: "images", "fold_2".
    bool isGeneric = false;
    /// "seg_pred", "unlabelled"
    bool isToPredict = false;
};

} // namespace cairn

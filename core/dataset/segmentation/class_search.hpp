// Finding the classes of label maps that nobody declared. It decodes files before they are scored,
// so it is done only where an option or a case calls for it.
#pragma once

#include "dataset/segmentation/mask_set.hpp"

namespace voxtally {

/// The classes of all cases, in order, or the class 1 if all are empty.
std::vector<std::string> find_classes(const MaskSet& masks, ThreadPool& pool);

/// The one class of the first few cases that are not empty, if they have no other.
std::optional<std::string> find_only_class(const MaskSet& masks);
std::optional<std::string> only_class_in(const ClassMasks& masks);

/// The classes that a table numbers, as the values that a label map would have for them.
std::vector<ValueSeen> values_of_names(const ClassMasks& masks);

}  // namespace voxtally

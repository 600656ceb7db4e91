// From the labels, colours and names in files to a task's classes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dataset/segmentation/mask_set.hpp"

namespace voxtally {

class ClassMap {
 public:
  /// Where the task declares no classes, names take their spelling from `known_names`.
  ClassMap(const TaskSpec& spec, std::span<const std::string> known_names);

  /// Whether a PNG may have to be read by colour.
  [[nodiscard]] bool has_colours() const;
  /// How many of the mask's voxels belong to a class or are to be ignored.
  [[nodiscard]] std::uint64_t explained_voxels(const Mask& mask, bool as_colours) const;

  [[nodiscard]] ClassMasks from_label_map(Mask mask, bool as_colours) const;

  /// The classes that a file name or a cell stands for: several where it is part of unions.
  [[nodiscard]] std::vector<std::string> classes_named(const std::string& name) const;
  void add_named(ClassMasks& masks, const std::string& name, Region region) const;

 private:
  [[nodiscard]] std::vector<Label> known_values(bool as_colours) const;

  std::vector<ClassSpec> classes_;
  std::vector<std::string> known_names_;
  std::vector<Label> ignored_labels_;
  std::vector<Label> ignored_colours_;
  bool instances_;
};

}  // namespace voxtally

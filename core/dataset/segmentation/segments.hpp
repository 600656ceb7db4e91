// Which class each named segment is, in the files of 3D Slicer and DICOM-SEG.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dataset/reader.hpp"
#include "tasks/segmentation/mask_scores.hpp"

namespace voxtally {

class ClassMap;
struct MaskSet;

/// The segments of one side. How they are matched follows from its headers and the reference's
/// alone, so it is the same for every shard and whatever other entries there are.
class Segments {
 public:
  Segments() = default;
  /// Throws an Error where matching by name and by number are both plausible.
  Segments(const Source& source, const CaseFiles& files, const ReadContext& context,
           const MaskSet* reference);

  /// The classes that segments name, here or in the reference. Empty where they go by number.
  [[nodiscard]] const std::vector<std::string>& class_names() const { return class_names_; }

  /// Whether the mask is for `by_name`. Any other is a label map, and then is for `name_labels`.
  [[nodiscard]] bool goes_by_name(const Mask& mask) const {
    return by_name_ && !mask.names.empty();
  }
  [[nodiscard]] ClassMasks by_name(Mask mask, const ClassMap& class_map) const;
  /// Gives the classes of a label map the names that the reference's segments of those numbers
  /// have.
  [[nodiscard]] ClassMasks name_labels(ClassMasks masks) const;

 private:
  void add_file(const SegmentNames& names, const std::string& file_name);
  void match_declared(const ReadContext& context);
  void match_reference(const MaskSet& reference);
  void require_one_numbering() const;
  [[nodiscard]] std::vector<std::string> classes_of(const std::string& name) const;
  [[noreturn]] void fail_unmatched(const std::vector<std::string>& own,
                                   const std::vector<std::string>& wanted) const;

  const TaskSpec* spec_ = nullptr;
  std::string source_name_;
  /// Each name and its number in the first file that has it, by its spelling without case or gaps.
  std::map<std::string, std::pair<std::string, Label>> first_seen_;
  SegmentNames numbering_;
  /// Why `numbering_` does not hold for every file.
  std::optional<Problem> renumbered_;
  /// Every name is a tool's default for its number, such as Segment_2.
  bool only_default_names_ = true;
  bool by_name_ = false;
  std::vector<std::string> class_names_;
  const Segments* reference_ = nullptr;
};

}  // namespace voxtally

#include "evaluation/patients.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "io/files/paths.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kPatientWords =
    " patient pat pt subject subj sub participant person animal ";
constexpr std::string_view kVideoWords = " video vid clip ";
// Alone, these are as likely to name a kind of thing, such as an MRI sequence.
constexpr std::string_view kRecordingWords =
    " operation surgery procedure scan volume exam studyinstance seriesinstance ";
constexpr std::string_view kNumberedVideoWords =
    " video vid clip seq sequence operation surgery instrumentdataset ";
// Folders that sort cases, and do not say whose they are.
constexpr std::string_view kSortingWords =
    " train training val valid validation test testing fold split batch part set site center centre"
    " hospital class grade normal abnormal benign malignant positive negative images masks labels ";

std::string letters_of(std::string_view name) {
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char at) { return at < 'a' || at > 'z'; });
  return letters;
}

/// "video01" of "video01_frame5", or nothing where no number follows such a word.
std::string_view numbered_prefix(std::string_view name, std::string_view words) {
  const std::size_t first = name.find_first_of(kDigits);
  if (first == name.npos || !has_word(words, letters_of(name.substr(0, first)))) return {};
  return name.substr(0, name.find_first_not_of(kDigits, first));
}

std::size_t count_distinct(std::span<const std::string> values) {
  return std::unordered_set<std::string_view>(values.begin(), values.end()).size();
}

std::vector<std::string> numbered_owners(std::span<const std::string> paths,
                                         std::string_view words) {
  std::vector<std::string> owners;
  for (const std::string& path : paths) {
    std::string_view owner;
    for (const std::string_view name : split(path, '/')) {
      if (owner.empty()) owner = numbered_prefix(name, words);
    }
    if (owner.empty()) return {};
    owners.emplace_back(owner);
  }
  return owners;
}

/// Folders of any name are videos where their files are numbered alike or are called frames.
std::vector<std::string> frame_folders(std::span<const std::string> paths, bool are_frames) {
  std::vector<std::string> folders;
  std::vector<std::string> names;
  bool called_frames = true;
  for (const std::string& path : paths) {
    const std::vector<std::string_view> parts = split(path, '/');
    if (parts.size() < 2) return {};
    const std::string& folder = folders.emplace_back(parts[parts.size() - 2]);
    const std::string& name = names.emplace_back(to_lower(base_name(path)));
    if (!are_frames && has_word(kSortingWords, letters_of(folder))) return {};
    const bool after_folder =
        folder.find_first_of(kDigits) != folder.npos && name.starts_with(to_lower(folder));
    called_frames = called_frames && (after_folder || name.find("frame") != name.npos ||
                                      name.find("slice") != name.npos);
  }
  const bool shown =
      count_distinct(folders) > 1 && (called_frames || count_distinct(names) < names.size());
  return are_frames || shown ? folders : std::vector<std::string>();
}

}  // namespace

Unit unit_of_column(std::string_view name) {
  const std::string folded = folded_name(name);
  if (has_word(" patient subject subj participant pid mrn usubjid ", folded)) return Unit::kPatient;
  if (folded == "video") return Unit::kRecording;
  for (const std::string_view end : {"id", "uid", "identifier", "no", "nr", "num", "number", "name",
                                     "code", "idx", "nbr", "barcode"}) {
    if (!folded.ends_with(end)) continue;
    const std::string word = folded.substr(0, folded.size() - end.size());
    const bool of_patient = word.ends_with("patient") && !has_word(" inpatient outpatient ", word);
    if (of_patient || has_word(kPatientWords, word)) return Unit::kPatient;
    if (has_word(kVideoWords, word) || (end.ends_with("id") && has_word(kRecordingWords, word))) {
      return Unit::kRecording;
    }
  }
  return Unit::kNone;
}

bool nests_in(std::span<const std::string> inner, std::span<const std::string> outer) {
  std::unordered_map<std::string_view, std::string_view> outer_of;
  for (std::size_t row = 0; row < inner.size(); ++row) {
    if (inner[row].empty() || outer[row].empty()) continue;
    if (outer_of.try_emplace(inner[row], outer[row]).first->second != outer[row]) return false;
  }
  return true;
}

std::vector<std::string> patients_in_names(std::span<const std::string> case_ids,
                                           std::span<const std::string> paths, bool are_frames) {
  if (paths.empty()) paths = case_ids;
  std::vector<std::string> owners = numbered_owners(paths, kPatientWords);
  if (owners.empty()) owners = numbered_owners(paths, kNumberedVideoWords);
  if (owners.empty()) {
    owners = numbered_owners(paths, " case ");
    // One such name for all is a wrapping folder or a year.
    if (count_distinct(owners) < 2) owners = frame_folders(paths, are_frames);
  }
  return count_distinct(owners) < owners.size() ? owners : std::vector<std::string>();
}

}  // namespace voxtally

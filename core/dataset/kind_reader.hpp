// What a kind's folder provides, so that its files can be read.
#pragma once

#include "dataset/case_files.hpp"

namespace voxtally {

/// How surely references are of a kind.
enum class Fit : std::uint8_t { kNo, kPossible, kLikely };

/// The functions of `reader.hpp` call these.
struct KindReader {
  std::string_view kind{};
  Fit (*fits)(const Source& reference) = nullptr;
  std::unique_ptr<Reference> (*open)(const Source& source, const ReadContext& context) = nullptr;
  std::vector<std::string> (*check)(const Source& source, ReadContext context) = nullptr;
  std::string (*layout)(const TaskSpec& spec, std::span<const std::string> case_ids) = nullptr;
  bool tables_are_cases = false;
};

template <class Made>
std::unique_ptr<Reference> open_as(const Source& source, const ReadContext& context) {
  return std::make_unique<Made>(source, context);
}

/// References in a kind's own types: `open_prediction` gives a `Side`, and `decode` one `Case`.
template <class Side, class Case>
class TypedReference : public Reference {
 public:
  using Reference::Reference;

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const final {
    return std::make_unique<Loaded>(*this, case_id);
  }

 private:
  [[nodiscard]] virtual Case decode(const std::string& case_id) const = 0;
  [[nodiscard]] virtual CaseRow score(const Case& reference, const Side& prediction) const = 0;
  [[nodiscard]] virtual CaseRow score_missing(const Case& reference) const = 0;
  [[nodiscard]] virtual CaseView view(const Case&, const Side&) const { return {}; }

  struct Loaded : ReferenceCase {
    Loaded(const TypedReference& all, const std::string& id) : owner(all), own(all.decode(id)) {}

    [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
      return owner.score(own, static_cast<const Side&>(prediction));
    }
    [[nodiscard]] CaseRow score_missing() const override { return owner.score_missing(own); }
    [[nodiscard]] CaseView view(const CaseIndex& prediction) const override {
      return owner.view(own, static_cast<const Side&>(prediction));
    }

    const TypedReference& owner;
    Case own;
  };
};

/// One row an id, in ascending order.
CaseTable table_of_rows(std::span<const std::string> case_ids, std::span<const CaseRow> rows);

/// Calls `read` for each index below `count`, and records every Error that it throws.
void attempt_each(ThreadPool& pool, std::size_t count, Diagnostics& problems,
                  const std::function<void(std::size_t)>& read);
/// The same, but throws them together.
void read_each(ThreadPool& pool, std::size_t count, const std::function<void(std::size_t)>& read);

}  // namespace voxtally

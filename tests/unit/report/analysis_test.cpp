// The analyses that only the scoring page calls. tests/cli covers the others.
#include "report/analysis/analysis.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

// Case i has HD95 `distances[i]` for each of `classes`.
Evidence evidence_of(const std::vector<double>& distances,
                     const std::vector<std::string>& classes) {
  const auto benchmark = std::make_shared<Benchmark>();
  Task& task = benchmark->tasks.emplace_back(
      Task{.id = "task", .spec = default_spec(task_kind("segmentation"))});
  task.spec.metrics = {"hd95"};
  CaseTableBuilder builder;
  for (std::size_t index = 0; index < distances.size(); ++index) {
    CaseRow row;
    for (const std::string& name : classes) row.add(name, "hd95", {distances[index]});
    builder.append(std::to_string(index), row);
  }
  const CaseTable table = std::move(builder).finish();
  const std::vector<std::string>& ids = table.case_ids;
  return {
      benchmark,
      {},
      {{.task = &task, .cohort = {ids, ids}, .dataset_patients = ids, .runs = {{.table = table}}}}};
}

TEST(CompareSubmissions, FindsTheLowerDistanceBetter) {
  ThreadPool pool;
  const Evidence far = evidence_of({2, 4, 6, 8, 10, 12, 14}, {"a", "b"});
  const Evidence near = evidence_of({1, 2, 3, 4, 5, 6, 7}, {"a", "b"});
  const Json scores = compare_submissions(far, near, pool)["tasks"][0]["scores"];
  ASSERT_EQ(scores.size(), 3);
  // All seven pairs agree, which either way has a chance of 2 in 128.
  EXPECT_EQ(scores[0]["class"], "all");
  EXPECT_EQ(scores[0]["difference"]["value"], 4);
  EXPECT_EQ(scores[0]["p_holm"], 2.0 / 128);
  EXPECT_EQ(scores[0]["better"], "second");
  EXPECT_EQ(scores[1]["p_holm"], 4.0 / 128);
  EXPECT_EQ(compare_submissions(near, near, pool)["tasks"][0]["scores"][0]["better"], nullptr);
}

TEST(CompareSubmissions, AlignsClassesAndRefusesOtherCases) {
  ThreadPool pool;
  const Evidence one = evidence_of({1, 2, 3}, {"b"});
  const Json scores =
      compare_submissions(one, evidence_of({2, 3, 4}, {"a", "b"}), pool)["tasks"][0]["scores"];
  EXPECT_EQ(scores[1]["class"], "b");
  EXPECT_EQ(scores[1]["difference"]["value"], -1);
  EXPECT_EQ(scores[2]["first"], nullptr);
  EXPECT_THROW(compare_submissions(one, evidence_of({1, 2}, {"b"}), pool), Error);
}

TEST(PlaceAmong, CountsTheEntriesThatAreBetter) {
  Json request = Json::parse(R"({"better": "higher", "score": {"value": 5, "low": 1, "high": 9},
    "entries": [{"id": "a", "value": 2}, {"id": "b", "value": 8}, {"id": "c", "value": null},
                {"id": "d", "value": 6}]})");
  EXPECT_EQ(place_among(request).dump(),
            R"({"rank":3,"rank_low":1,"rank_high":4,"of":4,"above":"d","below":"a"})");
  request["better"] = "lower";
  request["score"] = Json::parse(R"({"value": 2, "low": null, "high": null})");
  EXPECT_EQ(place_among(request).dump(),
            R"({"rank":1,"rank_low":null,"rank_high":null,"of":4,"above":null,"below":"a"})");
}

}  // namespace
}  // namespace voxtally

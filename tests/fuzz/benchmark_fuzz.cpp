// benchmark.json. nlohmann_json splits the text; the rules on its content are ours.
#include "evaluation/benchmark.hpp"
#include "support/fuzzing.hpp"

namespace voxtally::fuzzing {

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  accepts([&] {
    const Benchmark benchmark = parse_benchmark(input(data, size), "benchmark.json");
    require(!benchmark.splits.empty() && !benchmark.tasks.empty(), "there is something to score");
    for (const Task& task : benchmark.tasks) {
      require(benchmark.find_task(task.id) == &task, "a task's id is its own");
    }
    for (const Category& category : benchmark.categories) {
      for (const std::string& id : category.tasks) {
        require(benchmark.find_task(id) != nullptr, "a category's tasks exist");
      }
    }
  });
  return 0;
}

}  // namespace voxtally::fuzzing

// From a plan to its evidence.
#pragma once

#include <span>

#include "evaluation/evidence.hpp"
#include "evaluation/plan.hpp"

namespace voxtally {

/// Scores every case. Throws an Error with all problems if any is an error.
Evidence gather(const Plan& plan, Runtime& runtime);

/// The evidence with its hashes but empty tables. Throws an Error where a run could not be opened.
Evidence outline(const Plan& plan, Runtime& runtime);

/// Gives all tables the classes that any has, where the files decided them.
void share_classes(std::span<CaseTable* const> tables);
void share_run_classes(TaskEvidence& task);

}  // namespace voxtally

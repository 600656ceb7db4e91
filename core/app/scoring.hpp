// From a plan to its evidence.
#pragma once

#include <span>

#include "app/evidence.hpp"
#include "app/plan.hpp"

namespace voxtally {

/// Scores every case. Throws an Error with all problems if any is an error.
Evidence gather(const Plan& plan, Workbench& workbench);

/// The evidence with its hashes but empty tables. Throws an Error where a run could not be opened.
Evidence outline(const Plan& plan, Workbench& workbench);

/// Gives all tables the classes that any has, where the files decided them.
void share_classes(std::span<CaseTable* const> tables);
void share_run_classes(TaskEvidence& task);

}  // namespace voxtally

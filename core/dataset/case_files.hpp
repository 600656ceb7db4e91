#pragma once

#include "dataset/reader.hpp"
#include "tasks/case_files.hpp"

#pragma once

#include "dataset/reader.hpp"
#include "tasks/coverage.hpp"

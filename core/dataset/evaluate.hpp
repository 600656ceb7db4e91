#pragma once

#include "dataset/reader.hpp"
#include "tasks/evaluate.hpp"

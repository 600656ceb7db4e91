#pragma once

#include "dataset/reader.hpp"
#include "tasks/find_case.hpp"

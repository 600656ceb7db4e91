# One GoogleTest executable a layer, from {unit,properties,real}/<layer>/, and the fuzz targets.

if(VOXTALLY_THIRD_PARTY)
  set(googletest ${VOXTALLY_THIRD_PARTY}/googletest-1.16.0)
  add_library(
    voxtally_googletest STATIC
    ${googletest}/googletest/src/gtest-all.cc ${googletest}/googlemock/src/gmock-all.cc
    ${googletest}/googlemock/src/gmock_main.cc)
  target_include_directories(
    voxtally_googletest SYSTEM
    PUBLIC ${googletest}/googletest/include ${googletest}/googlemock/include
    PRIVATE ${googletest}/googletest ${googletest}/googlemock)
  target_compile_options(voxtally_googletest PRIVATE -w -O0)
  set_target_properties(voxtally_googletest PROPERTIES UNITY_BUILD OFF)
else()
  find_package(GTest REQUIRED)
  add_library(voxtally_googletest INTERFACE)
  target_link_libraries(voxtally_googletest INTERFACE GTest::gmock_main)
endif()

# Tests may read stored answers as JSON, and real data through the readers, whatever their layer.
add_library(voxtally_test_support INTERFACE)
voxtally_expose(voxtally_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_compile_definitions(voxtally_test_support
                           INTERFACE VOXTALLY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(voxtally_test_support INTERFACE ${VOXTALLY_WARNINGS})
target_link_libraries(voxtally_test_support INTERFACE voxtally_json)

# `suites` builds them all. `changed` also runs each that has not passed since it was last linked.
add_custom_target(suites)
add_custom_target(changed)
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*/*.cpp
     properties/*/*.cpp real/*/*.cpp)
list(TRANSFORM layers REPLACE "^[^/]+/([^/]+)/.*" "\\1")
list(REMOVE_DUPLICATES layers)
foreach(layer ${layers})
  voxtally_sources(sources unit/${layer} properties/${layer} real/${layer})
  add_executable(${layer}_tests ${sources})
  get_target_property(libraries voxtally_${layer} VOXTALLY_USES)
  target_link_libraries(${layer}_tests PRIVATE voxtally_${layer} ${libraries} voxtally_test_support
                                               voxtally_googletest)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/real/${layer})
    target_link_libraries(${layer}_tests PRIVATE voxtally_io)
  endif()
  voxtally_optimise(${layer}_tests -O0)
  if(EMSCRIPTEN)
    voxtally_node_program(${layer}_tests)
    target_link_options(${layer}_tests PRIVATE -O1)
  endif()
  add_test(NAME ${layer} COMMAND ${layer}_tests --gtest_brief=1)
  add_custom_command(
    OUTPUT ${layer}.passed
    COMMAND ${layer}_tests --gtest_brief=1
    COMMAND ${CMAKE_COMMAND} -E touch ${layer}.passed
    DEPENDS ${layer}_tests
    COMMENT "Running ${layer}_tests")
  add_custom_target(${layer}_passed DEPENDS ${layer}.passed)
  add_dependencies(suites ${layer}_tests)
  add_dependencies(changed ${layer}_passed)
endforeach()

# A fuzz target links the upper layers only if it includes them.
if(VOXTALLY_FUZZ)
  foreach(layer base image io tasks dataset evaluation)
    target_compile_options(voxtally_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_custom_target(fuzzers)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*_fuzz.cpp)
  foreach(source ${fuzz_sources})
    cmake_path(GET source STEM name)
    file(STRINGS ${source} upper_includes REGEX "^#include [\"<](dataset|evaluation|tasks)/")
    add_executable(${name} ${source})
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${name} PRIVATE voxtally_io voxtally_zlib voxtally_test_support)
    if(upper_includes)
      target_link_libraries(${name} PRIVATE voxtally_evaluation)
    endif()
    add_dependencies(fuzzers ${name})
  endforeach()
endif()

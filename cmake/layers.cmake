# How a folder of core/ becomes a target.

# Every .cpp under the given folders. A file named *.avx2.cpp holds kernels that are chosen at run
# time: it alone may use AVX2, and only x86-64 builds it.
function(voxtally_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(avx2_sources ${sources})
  list(FILTER avx2_sources INCLUDE REGEX "\\.avx2\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "\\.avx2\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(NOT CMAKE_UNITY_BUILD)
      # Where a target alone asks for unity files, they stay small enough to rebuild in seconds.
      list(FIND sources ${source} index)
      math(EXPR batch "${index} / 4")
      string(APPEND group _${batch})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(VOXTALLY_X86_64)
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS
                                                "-mavx2;-mbmi;-mbmi2;-mpopcnt;-mlzcnt")
    list(APPEND sources ${avx2_sources})
  endif()
  if(NOT sources)
    set(sources ${PROJECT_BINARY_DIR}/empty.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT EMSCRIPTEN)
  set(VOXTALLY_X86_64 ON)
endif()

# A layer sees its own headers, those of the layers that it is ABOVE, and the libraries it USES.
function(voxtally_layer name)
  cmake_parse_arguments(arg "" "OPTIMISE" "ABOVE;USES" ${ARGN})
  set(target voxtally_${name})
  voxtally_sources(sources ${PROJECT_SOURCE_DIR}/core/${name})
  add_library(${target} STATIC ${sources})
  voxtally_expose(${target} PUBLIC ${PROJECT_SOURCE_DIR}/core/${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE ${VOXTALLY_WARNINGS})
  voxtally_optimise(${target} ${arg_OPTIMISE})

  list(TRANSFORM arg_ABOVE PREPEND voxtally_)
  list(TRANSFORM arg_USES PREPEND voxtally_)
  target_link_libraries(${target} PUBLIC ${arg_ABOVE} PRIVATE ${arg_USES})
  set_target_properties(${target} PROPERTIES VOXTALLY_USES "${arg_USES}")
endfunction()

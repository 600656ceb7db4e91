# base < model < {io, measure, metrics, stats} < tasks < app < cli

voxtally_layer(base OPTIMISE -O2 USES boost fast_float utf8proc)
voxtally_layer(model OPTIMISE -O2 ABOVE base)
voxtally_layer(io OPTIMISE -O2 ABOVE model USES eigen libdeflate minizip spng xsimd zlib)
voxtally_layer(measure OPTIMISE -O3 ABOVE model USES xsimd)
voxtally_layer(metrics OPTIMISE -O2 ABOVE model USES xsimd)
voxtally_layer(stats OPTIMISE -O2 ABOVE model)
voxtally_layer(tasks OPTIMISE -O2 ABOVE io measure metrics stats)
voxtally_layer(app OPTIMISE -O1 ABOVE tasks USES json)

# Most of these files' compile time goes to the same headers and JSON templates.
set_target_properties(voxtally_app PROPERTIES UNITY_BUILD ON)

target_compile_definitions(voxtally_base PRIVATE VOXTALLY_VERSION="${VOXTALLY_VERSION}")
if(NOT EMSCRIPTEN)
  target_link_options(voxtally_base INTERFACE -pthread)
endif()
target_include_directories(voxtally_app
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/app/include>)
add_library(voxtally::voxtally ALIAS voxtally_app)

if(VOXTALLY_CLI)
  voxtally_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  add_executable(voxtally ${sources})
  voxtally_expose(voxtally PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  target_compile_options(voxtally PRIVATE ${VOXTALLY_WARNINGS})
  target_link_libraries(voxtally PRIVATE voxtally_app voxtally_cli11 voxtally_json)
  voxtally_optimise(voxtally -O1)
  set_target_properties(voxtally PROPERTIES UNITY_BUILD ON)

  include(CMakeDependentOption)
  cmake_dependent_option(VOXTALLY_STATIC "Link the command line statically" ON
                         "LINUX;VOXTALLY_THIRD_PARTY;NOT VOXTALLY_SANITIZERS" OFF)
  if(VOXTALLY_STATIC)
    # Before glibc 2.34, libstdc++ refers to libpthread weakly, so all of it must be linked.
    target_link_options(voxtally PRIVATE -static
                        LINKER:--gc-sections,--whole-archive,-lpthread,--no-whole-archive)
    # A static program sorts its unwinding tables as it starts. With the linker's index it need not.
    target_link_options(voxtally PRIVATE
                        LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
  endif()
endif()

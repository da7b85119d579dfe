find_package(Catch2 REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(jobdoc_tests ${unit_sources})
target_include_directories(jobdoc_tests PRIVATE .)
target_link_libraries(jobdoc_tests PRIVATE jobdoc_core Catch2::Catch2WithMain)
jobdoc_configure(jobdoc_tests)
target_compile_options(jobdoc_tests PRIVATE -O0)  # Optimising assertions takes far longer than running them.
add_test(NAME unit COMMAND jobdoc_tests WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(unit PROPERTIES LABELS unit)

# `cli` tests run the binary as a user would; `servers` tests also start real servers.
foreach(suite cli servers)
  file(GLOB modules CONFIGURE_DEPENDS ${suite}/test_*.py)
  foreach(module IN LISTS modules)
    get_filename_component(name "${module}" NAME_WE)
    add_test(NAME ${suite}.${name} COMMAND Python3::Interpreter -B -m unittest ${suite}.${name}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${suite}.${name} PROPERTIES LABELS ${suite} ENVIRONMENT "JOBDOC=$<TARGET_FILE:jobdoc>")
  endforeach()
endforeach()

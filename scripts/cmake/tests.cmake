# One doctest program for each folder of tests/ that mirrors a module.
find_package(doctest CONFIG REQUIRED)

# The system's own Python comes first, because that is the one with the packaged h5py.
find_program(BEADWORK_PYTHON python3 HINTS /usr/bin DOC "A Python with h5py, for the tests")

add_library(test_main OBJECT tests/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(test_main PUBLIC tests)
target_compile_definitions(test_main PUBLIC
  BEADWORK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BEADWORK_PYTHON="${BEADWORK_PYTHON}"
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests spend their time in the library, and compile in half the time unoptimised.
target_compile_options(test_main PUBLIC -O0)

file(CONFIGURE OUTPUT generated/empty.cpp CONTENT "")
add_library(test_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(test_headers PRIVATE test_main)
target_precompile_headers(test_headers PRIVATE ${beadwork_common_headers} <doctest/doctest.h>
                          <nlohmann/json.hpp>)

foreach(module IN LISTS beadwork_modules ITEMS app)
  file(GLOB sources CONFIGURE_DEPENDS tests/${module}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${module}_tests ${sources})
  target_precompile_headers(${module}_tests REUSE_FROM test_headers)
  if(module STREQUAL "app")
    target_link_libraries(app_tests PRIVATE test_main beadwork_services)
    add_library(mock_driver MODULE tests/app/mock/driver.cpp)
    target_include_directories(mock_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
    target_link_libraries(mock_driver PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(app_tests PRIVATE BEADWORK_PROGRAM="$<TARGET_FILE:beadwork>"
                               BEADWORK_MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
    if(BEADWORK_WITH_MPI)
      target_compile_definitions(app_tests PRIVATE BEADWORK_MPIEXEC="${MPIEXEC_EXECUTABLE}")
    endif()
    add_dependencies(app_tests beadwork mock_driver)
  else()
    target_link_libraries(${module}_tests PRIVATE test_main beadwork_${module})
  endif()
  if(module STREQUAL "services")
    # Most of their time is PoCL compiling on one core, so the files run side by side.
    foreach(source IN LISTS sources)
      get_filename_component(name ${source} NAME_WE)
      add_test(NAME services_${name} COMMAND services_tests --source-file=*/${name}.cpp)
    endforeach()
    # The longest start first, so that no core is idle at the end.
    set_tests_properties(services_exact_test services_checkerboard_test PROPERTIES COST 200)
  else()
    add_test(NAME ${module} COMMAND ${module}_tests)
  endif()
endforeach()

set_tests_properties(app PROPERTIES COST 100)

# An outside project could not link to instrumented libraries.
if(NOT BEADWORK_SANITIZE AND NOT BEADWORK_FUZZ)
  add_test(NAME install COMMAND ${PROJECT_SOURCE_DIR}/tests/install/install_test.sh
                                ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()

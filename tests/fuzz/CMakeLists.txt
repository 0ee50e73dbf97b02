# libFuzzer targets for the parsers. An InputError is a right answer; any other failure is a bug.
#
#   CXX=clang++ cmake -B build-fuzz -DBEADWORK_FUZZ=ON -DBEADWORK_SANITIZE=ON
#   cmake --build build-fuzz --target fuzz_formula     # or fuzz_ini, fuzz_table, fuzz_xyz
#
# Each of those builds its fuzzer and runs it, keeping the corpus in the build folder.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "BEADWORK_FUZZ needs Clang: configure a new folder with CXX=clang++")
endif()
set(BEADWORK_FUZZ_SECONDS 600 CACHE STRING "How long each fuzzer runs")

foreach(parser IN ITEMS formula ini table xyz)
  add_executable(${parser}_fuzzer ${parser}_fuzzer.cpp)
  target_link_libraries(${parser}_fuzzer PRIVATE beadwork_config)
  target_link_options(${parser}_fuzzer PRIVATE -fsanitize=fuzzer)
  file(COPY seeds/${parser} DESTINATION corpus)
  add_custom_target(fuzz_${parser} USES_TERMINAL
    COMMAND ${parser}_fuzzer corpus/${parser} -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict
            -max_total_time=${BEADWORK_FUZZ_SECONDS} -max_len=2048 -timeout=20
            -print_funcs=0)
endforeach()

# Builds kernels and data into the program, and writes the version header.
set(generated ${PROJECT_BINARY_DIR}/generated/embedded)
configure_file(lib/embedded/version.hpp.in ${generated}/version.hpp @ONLY)

file(GLOB_RECURSE own_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     kernels/* data/workloads/* data/potentials/* lib/report/page/*)
file(GLOB top_files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${PROJECT_SOURCE_DIR}
     data/potentials* data/cases.json)
list(APPEND own_files ${top_files})
list(FILTER own_files EXCLUDE REGEX "(/\\.|~$)")

set(embedded_names ${own_files})
list(TRANSFORM own_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)

# An OpenCL compiler cannot see the host's headers, so Philox goes in as one text.
set(philox "")
foreach(header features/openclfeatures.h features/compilerfeatures.h features/sse.h array.h philox.h)
  file(READ ${BEADWORK_RANDOM123_DIR}/Random123/${header} text)
  string(REGEX REPLACE "\n#[ \t]*include[^\n]*" "\n" text "${text}")
  string(APPEND philox "${text}\n")
endforeach()
file(WRITE ${generated}/philox.new "${philox}")
file(COPY_FILE ${generated}/philox.new ${generated}/philox.h ONLY_IF_DIFFERENT)
list(APPEND embedded_names Random123/philox.h)
list(APPEND embedded_paths ${generated}/philox.h)

if(BEADWORK_CHART_JS)
  list(APPEND embedded_names chart.min.js)
  list(APPEND embedded_paths ${BEADWORK_CHART_JS})
endif()

file(CONFIGURE OUTPUT ${generated}/files.cmake
     CONTENT "set(names \"@embedded_names@\")\nset(paths \"@embedded_paths@\")\n" @ONLY)
add_custom_command(OUTPUT ${generated}/files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${generated} -P ${CMAKE_CURRENT_LIST_DIR}/write_embedded.cmake
  DEPENDS ${embedded_paths} ${generated}/files.cmake ${CMAKE_CURRENT_LIST_DIR}/write_embedded.cmake
  COMMENT "Embedding kernels and data" VERBATIM)
target_sources(beadwork_embedded PRIVATE ${generated}/files.cpp)
set_source_files_properties(${generated}/files.cpp PROPERTIES COMPILE_OPTIONS -w)

# Parsing these would take a third of the build's time.
set(beadwork_common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map>
    <memory> <optional> <set> <string> <vector> <fmt/core.h>)

# beadwork_module(<name> [USES modules...] [PUBLIC targets...] [PRIVATE targets...])
#
# Makes the library beadwork_<name> from lib/<name>/*.cpp. Sets beadwork_<name>_scope to the keyword
# with which usage requirements are added to it, and appends the name to beadwork_modules.
function(beadwork_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;PUBLIC;PRIVATE")
  list(TRANSFORM module_USES PREPEND beadwork_)
  set(target beadwork_${name})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/${name}/*.cpp)
  if(sources)
    set(scope PUBLIC)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PRIVATE ${module_PRIVATE})
    if(name STREQUAL "base")
      target_precompile_headers(${target} PRIVATE ${beadwork_common_headers})
    else()
      target_precompile_headers(${target} REUSE_FROM beadwork_base)
    endif()
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  target_link_libraries(${target} ${scope} ${module_USES} ${module_PUBLIC})
  target_compile_features(${target} ${scope} cxx_std_20)
  target_include_directories(${target} ${scope}
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/beadwork/lib>)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set(${target}_scope ${scope} PARENT_SCOPE)
  set(beadwork_modules ${beadwork_modules} ${name} PARENT_SCOPE)
endfunction()

# A project outside Beadwork that uses the installed library.
cmake_minimum_required(VERSION 3.22)
project(classical_limit LANGUAGES CXX)

find_package(beadwork 0.1 REQUIRED)
add_executable(classical_limit main.cpp)
target_link_libraries(classical_limit PRIVATE beadwork::beadwork)

# Compiling every header shows that none needs a file that was not installed.
get_target_property(include_folder beadwork::base INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers ${include_folder}/*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${PROJECT_BINARY_DIR}/headers.cpp ${headers})

add_executable(oscillator oscillator.cpp ${PROJECT_BINARY_DIR}/headers.cpp)
target_link_libraries(oscillator PRIVATE beadwork::beadwork)

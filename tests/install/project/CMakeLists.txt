# A project outside Beadwork that uses the installed library.
cmake_minimum_required(VERSION 3.22)
project(classical_limit LANGUAGES CXX)

find_package(beadwork 0.1 REQUIRED)
add_executable(classical_limit main.cpp)
target_link_libraries(classical_limit PRIVATE beadwork::beadwork)

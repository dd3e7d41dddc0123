cmake_minimum_required(VERSION 3.21)
project(map_a_file CXX)

find_package(molvolt REQUIRED)
add_executable(map_a_file map_a_file.cpp)
target_link_libraries(map_a_file PRIVATE molvolt::molvolt)

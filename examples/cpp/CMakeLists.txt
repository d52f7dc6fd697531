cmake_minimum_required(VERSION 3.20)
project(bounce CXX)

add_subdirectory(../../tune-c tune)

add_executable(bounce bounce.cpp)
target_compile_features(bounce PRIVATE cxx_std_17)
target_link_libraries(bounce tune::static)

cmake_minimum_required(VERSION 3.20)
project(programs C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -fsanitize=address,undefined)
add_link_options(-fsanitize=address,undefined)
# It brings the library.
add_subdirectory(../../../examples/cpp example)

add_executable(game_c game.c)
target_link_libraries(game_c tune::static)
add_executable(leaving leaving.c)
target_link_libraries(leaving tune::static)
add_executable(game_cpp game.cpp)
target_link_libraries(game_cpp tune::shared)
target_compile_options(game_cpp PRIVATE -fno-exceptions)

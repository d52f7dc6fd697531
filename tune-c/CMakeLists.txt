# Builds the library with cargo, and gives the targets tune::static and tune::shared.
cmake_minimum_required(VERSION 3.20)
project(tune C)

set(TUNE_LIVE_CONFIGS "Debug" CACHE STRING "The configurations that reload files and have a panel")
set(TUNE_FEATURES "" CACHE STRING "Formats besides JSON, such as ron,toml,yaml")
set(TUNE_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(CARGO cargo REQUIRED)
find_package(Threads REQUIRED)

# A build with no configuration at all is somebody's own, and not one to ship.
set(is_live "$<OR:$<IN_LIST:$<CONFIG>,${TUNE_LIVE_CONFIGS}>,$<STREQUAL:$<CONFIG>,>>")
set(folder "${TUNE_TARGET_DIR}/$<IF:${is_live},debug,release>")

set(libraries "")
function(tune_library name file)
  add_library(tune_${name} INTERFACE)
  add_library(tune::${name} ALIAS tune_${name})
  add_dependencies(tune_${name} tune_cargo)
  target_include_directories(tune_${name} INTERFACE include)
  target_link_libraries(tune_${name} INTERFACE "${folder}/${file}" ${ARGN})
  set(libraries ${libraries} "${folder}/${file}" PARENT_SCOPE)
endfunction()

if(MSVC)
  tune_library(static tune.lib advapi32 bcrypt dbghelp ntdll userenv ws2_32)
  tune_library(shared tune.dll.lib)
elseif(APPLE)
  tune_library(static libtune.a "-framework CoreServices")
  tune_library(shared libtune.dylib)
else()
  tune_library(static libtune.a Threads::Threads ${CMAKE_DL_LIBS} m)
  tune_library(shared libtune.so)
endif()

# Ninja refuses to link a file that no rule names.
add_custom_target(tune_cargo
  COMMAND "${CARGO}" build --locked -p tune-c "--target-dir=${TUNE_TARGET_DIR}" "--features=${TUNE_FEATURES}"
          "$<IF:${is_live},--profile=dev,--release;--no-default-features>"
  BYPRODUCTS ${libraries}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)

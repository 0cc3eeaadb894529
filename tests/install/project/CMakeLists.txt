# A user's project. use.sh puts the sources that it names beside it.
cmake_minimum_required(VERSION 3.17)
project(user C)
enable_testing()

find_package(warpcheck 0.2 REQUIRED OPTIONAL_COMPONENTS kernels)

add_executable(models models.c)
target_link_libraries(models warpcheck::models)
add_test(NAME models COMMAND models)
set_tests_properties(models PROPERTIES PASS_REGULAR_EXPRESSION "^0 3 4 8")

if(warpcheck_kernels_FOUND)
  add_executable(percentiles percentiles/percentiles.c)
  target_link_libraries(percentiles warpcheck::kernels)
endif()

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/absent" "${CMAKE_CURRENT_SOURCE_DIR}/my headers")

warpcheck_add_test(NAME subject SOURCES indirect.cu BACKEND emu CASES 50
  INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:settings,INTERFACE_INCLUDE_DIRECTORIES>"
  DEFINITIONS "SUBJECT=<my scan.cu>" "$<TARGET_PROPERTY:settings,INTERFACE_COMPILE_DEFINITIONS>")
warpcheck_add_test(NAME pair SOURCES histogram/pair.c histogram/right.cu BACKEND emu
  FRONTEND source CASES 50)
warpcheck_add_test(NAME model SOURCES row_sum/kernel.cu row_sum/model.c BACKEND emu
  FRONTEND source CASES 50 OPTIONS cols=1..32)
warpcheck_add_test(NAME narrowed SOURCES scan_tile_bug.cu BACKEND emu CASES 50 TRAITS max-n=256 no-nan)

# `ctest -E ^failing` leaves these out.
warpcheck_add_test(NAME failing_fault SOURCES scan_tile_bug.cu BACKEND emu OPTIONS --shrink 0)
warpcheck_add_test(NAME failing_unproven SOURCES scan_tile_bug.cu BACKEND emu ONLY "topk*")
warpcheck_add_test(NAME failing_program PROGRAM models ARGUMENTS unused)

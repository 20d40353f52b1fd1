# cmake -S examples/cmake -B build/cmake && cmake --build build/cmake && build/cmake/round_trip
cmake_minimum_required(VERSION 3.20)
project(round_trip LANGUAGES C CXX)

set(MQT_SET p-I)
set(MQT_ORDER 2)
add_subdirectory(../.. mqtesla)

add_executable(round_trip round_trip.cpp)
target_compile_features(round_trip PRIVATE cxx_std_11)
target_link_libraries(round_trip PRIVATE mqtesla::mqtesla)

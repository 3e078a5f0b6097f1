cmake_minimum_required(VERSION 3.20)
project(pixels C)

add_library(pixels STATIC pixels.c checksum.c)
add_executable(program main.c)
target_link_libraries(program pixels)
target_link_options(program PRIVATE -nostdlib -static -fuse-ld=lld)

# Cross-compiles for 64-bit Arm with Debian's GCC, or with Clang if that is chosen, and runs tests under qemu-user.
# The driver takes only headers from libglvnd and X, so the build machine's own serve.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
if(NOT CMAKE_C_COMPILER)
    set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
endif()
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu)
set(CLIPSPACE_TOOL OFF CACHE BOOL "The tool needs Arm builds of its libraries")

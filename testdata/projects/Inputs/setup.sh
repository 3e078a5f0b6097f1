# shellcheck shell=bash
# Copies the sample project into the test's folder, and puts the links of `bitopt links` on the PATH.

cp "$(dirname "${BASH_SOURCE[0]}")"/pixels/* .
bitopt links bin > /dev/null
export PATH=$PWD/bin:$PATH CCACHE_DIR=$PWD/ccache TRIPLE=hexagon-unknown-linux-musl
# Under `make check`, the builds of a test would otherwise take that make's flags.
unset MAKEFLAGS MAKELEVEL

# Whether an object or a program says that bitopt has compiled it.
is_signed() { llvm-readelf -p .comment "$1" | grep 'bitopt version' > /dev/null; }

runs_right() { is_signed "$1" && qemu-hexagon "$1"; }

configure() {
  cmake -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "$@"
}

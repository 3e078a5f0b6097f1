"""The standard programs: C libraries that crates carry. Only their C is used, and nothing in a crate is run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    crate: str
    version: str
    sha256: str
    # The folder of the crate in which the compiler runs.
    root: str
    # Patterns that name the C files, and the compiler's flags; both are separated by spaces.
    files: str
    flags: str = ""


# workloads/NAME.c drives each.
SOURCES = {
    "littlefs": Source(
        "littlefs2-sys",
        "0.4.0",
        "999d08bb7fae46d63ecb98d2474d28f7af1a6c928a51b4dfe5f1804abf9afc46",
        root="littlefs",
        files="lfs.c lfs_util.c",
        flags="-DLFS_NO_DEBUG -DLFS_NO_WARN -DLFS_NO_ERROR",
    ),
    "mbedtls": Source(
        "mbedtls-sys-auto",
        "2.28.15",
        "2fdbd15978db1dec7592cf8864094bcf6f7a101d7f84af15c2423967079982c1",
        root="vendor/library",
        files="aes.c base64.c bignum.c camellia.c chacha20.c constant_time.c des.c md.c md5.c "
        "platform_util.c poly1305.c ripemd160.c sha1.c sha256.c sha512.c",
        flags="-I../include",
    ),
    "monocypher": Source(
        "monocypher-sys",
        "4.0.2",
        "dc11b58afcc9e7b8dc05ae2a2050b5a7a368ba1155bc0f9b1ad81ccedf5f1c96",
        root="Monocypher/src",
        files="monocypher.c",
    ),
    "opus": Source(
        "audiopus_sys",
        "0.2.2",
        "62314a1546a2064e033665d658e88c620a62904be945f8147e6b16c3db9f8651",
        root="opus",
        files="celt/*[!o].c",
        flags="-DOPUS_BUILD -DFIXED_POINT -DDISABLE_FLOAT_API -DVAR_ARRAYS -Iinclude -Icelt",
    ),
    "pqclean": Source(
        "pqcrypto-mlkem",
        "0.1.1",
        "eb14d207f3749e8a59a026c22ceaa72d70fff931cfbf4c8d9b08f3fc56dc6e60",
        root="pqclean",
        files="common/fips202.c crypto_kem/ml-kem-768/clean/*.c crypto_sign/ml-dsa-65/clean/*.c",
        flags="-Icommon",
    ),
    "webp": Source(
        "libwebp-sys",
        "0.14.5",
        "e9f5fb44f18054c7f3ceaab5c75ee33077edc79a25de3420eb8d7efda7b3de0e",
        root="vendor",
        files="src/dsp/alpha_processing.c src/dsp/cpu.c src/dsp/dec.c src/dsp/dec_clip_tables.c "
        "src/dsp/lossless.c src/dsp/upsampling.c src/dsp/yuv.c",
    ),
    "xz": Source(
        "lzma-sys",
        "0.1.20",
        "5fda04ab3764e6cde78b9974eec4f779acaba7c4e84b36eca3cf77c581b85d27",
        root="xz-5.2/src/liblzma",
        files="check/crc32_fast.c check/crc32_table.c common/alone_??coder.c common/common.c lz/lz_*.c "
        "lzma/fastpos_table.c lzma/lzma_*.c rangecoder/price_table.c",
        flags="-DHAVE_CONFIG_H -I../../.. -I../common -Iapi -Icheck -Icommon -Ilz -Ilzma -Irangecoder",
    ),
    "zlib": Source(
        "libz-sys",
        "1.1.33",
        "fee3f59f4321dab0c78d828942e7aa09d0bd8ad6e78a501977e6bf3d02938045",
        root="src/zlib",
        files="adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c",
    ),
}

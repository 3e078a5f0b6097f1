// The library's own known-answer tests.

#include "mbedtls/aes.h"
#include "mbedtls/base64.h"
#include "mbedtls/bignum.h"
#include "mbedtls/camellia.h"
#include "mbedtls/chacha20.h"
#include "mbedtls/des.h"
#include "mbedtls/md5.h"
#include "mbedtls/poly1305.h"
#include "mbedtls/ripemd160.h"
#include "mbedtls/sha1.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"
#include "workload.h"

static int (*const tests[])(int verbose) = {
    mbedtls_aes_self_test,      mbedtls_base64_self_test,   mbedtls_camellia_self_test,
    mbedtls_chacha20_self_test, mbedtls_des_self_test,      mbedtls_md5_self_test,
    mbedtls_mpi_self_test,      mbedtls_poly1305_self_test, mbedtls_ripemd160_self_test,
    mbedtls_sha1_self_test,     mbedtls_sha256_self_test,   mbedtls_sha512_self_test,
};

int main(void) {
  for (size_t index = 0; index < sizeof tests / sizeof *tests; index++)
    CHECK(!tests[index](1));
}

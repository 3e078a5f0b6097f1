// Exchanges keys with ML-KEM-768, and signs with ML-DSA-65.

#include "crypto_kem/ml-kem-768/clean/api.h"
#include "crypto_sign/ml-dsa-65/clean/api.h"
#include "randombytes.h"
#include "workload.h"

#define KEM(name) PQCLEAN_MLKEM768_CLEAN_##name
#define DSA(name) PQCLEAN_MLDSA65_CLEAN_##name

int randombytes(uint8_t *to, size_t size) {
  fill_random(to, size);
  return 0;
}

static void exchange(void) {
  uint8_t public[KEM(CRYPTO_PUBLICKEYBYTES)], secret[KEM(CRYPTO_SECRETKEYBYTES)];
  uint8_t sealed[KEM(CRYPTO_CIPHERTEXTBYTES)], sent[KEM(CRYPTO_BYTES)], received[sizeof sent];
  CHECK(!KEM(crypto_kem_keypair)(public, secret));
  CHECK(!KEM(crypto_kem_enc)(sealed, sent, public));
  CHECK(!KEM(crypto_kem_dec)(received, sealed, secret));
  CHECK(!memcmp(sent, received, sizeof sent));
  print_digest("sealed", sealed, sizeof sealed);
}

static void sign(void) {
  uint8_t public[DSA(CRYPTO_PUBLICKEYBYTES)], secret[DSA(CRYPTO_SECRETKEYBYTES)];
  uint8_t signature[DSA(CRYPTO_BYTES)], text[100];
  size_t size;
  fill_random(text, sizeof text);
  CHECK(!DSA(crypto_sign_keypair)(public, secret));
  CHECK(!DSA(crypto_sign_signature)(signature, &size, text, sizeof text, secret));
  CHECK(!DSA(crypto_sign_verify)(signature, size, text, sizeof text, public));
  print_digest("signature", signature, size);
}

int main(void) {
  for (int round = 0; round < 8; round++)
    exchange();
  sign();
}

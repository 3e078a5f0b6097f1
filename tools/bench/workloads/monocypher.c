// Encrypts, hashes, signs, exchanges keys and stretches a password.

#include "monocypher.h"
#include "workload.h"

static uint8_t text[200000], sealed[sizeof text], opened[sizeof text];
static uint64_t work[64 * 128];

int main(void) {
  uint8_t key[32], nonce[24], tag[16], hash[64], secret[64], public[32], signature[64], shared[32];
  fill_random(text, sizeof text);
  fill_random(key, sizeof key);
  fill_random(nonce, sizeof nonce);

  crypto_aead_lock(sealed, tag, key, nonce, NULL, 0, text, sizeof text);
  CHECK(!crypto_aead_unlock(opened, tag, key, nonce, NULL, 0, sealed, sizeof text));
  CHECK(!memcmp(text, opened, sizeof text));
  print_digest("tag", tag, sizeof tag);

  crypto_blake2b(hash, sizeof hash, sealed, sizeof sealed);
  print_digest("hash", hash, sizeof hash);

  crypto_x25519_public_key(public, key);
  crypto_x25519(shared, hash, public);
  print_digest("shared", shared, sizeof shared);

  crypto_eddsa_key_pair(secret, public, key);
  crypto_eddsa_sign(signature, secret, text, 1000);
  CHECK(!crypto_eddsa_check(signature, public, text, 1000));
  print_digest("signature", signature, sizeof signature);

  crypto_argon2_config config = {CRYPTO_ARGON2_ID, .nb_blocks = sizeof work / 1024, .nb_passes = 3,
                                 .nb_lanes = 1};
  crypto_argon2_inputs inputs = {.pass = text, .pass_size = 20, .salt = nonce, .salt_size = 16};
  crypto_argon2(hash, sizeof hash, work, config, inputs, crypto_argon2_no_extras);
  print_digest("password", hash, sizeof hash);
}

// Writes, renames, reads and removes files on a disk in memory.

#include "lfs.h"
#include "workload.h"

enum { BLOCK = 512, BLOCKS = 256, FILES = 40 };

static uint8_t disk[BLOCKS][BLOCK], text[2000], copy[sizeof text];

static int load(const struct lfs_config *config, lfs_block_t block, lfs_off_t at, void *to, lfs_size_t size) {
  memcpy(to, &disk[block][at], size);
  return 0;
}

static int store(const struct lfs_config *config, lfs_block_t block, lfs_off_t at, const void *from,
                 lfs_size_t size) {
  memcpy(&disk[block][at], from, size);
  return 0;
}

static int erase(const struct lfs_config *config, lfs_block_t block) {
  memset(disk[block], 0xff, BLOCK);
  return 0;
}

static int flush(const struct lfs_config *config) { return 0; }

static const struct lfs_config config = {
    .read = load,
    .prog = store,
    .erase = erase,
    .sync = flush,
    .read_size = 16,
    .prog_size = 16,
    .block_size = BLOCK,
    .block_count = BLOCKS,
    .block_cycles = 20,
    .cache_size = 64,
    .lookahead_size = 16,
};

int main(void) {
  lfs_t fs;
  lfs_file_t file;
  CHECK(!lfs_format(&fs, &config) && !lfs_mount(&fs, &config) && !lfs_mkdir(&fs, "kept"));
  for (int number = 0; number < FILES; number++) {
    char name[20];
    lfs_ssize_t size = random_word() % sizeof text;
    sprintf(name, "kept/%d", number);
    fill_random(text, size);
    CHECK(!lfs_file_open(&fs, &file, "new", LFS_O_WRONLY | LFS_O_CREAT));
    CHECK(lfs_file_write(&fs, &file, text, size) == size && !lfs_file_close(&fs, &file));
    CHECK(!lfs_rename(&fs, "new", name) && !lfs_file_open(&fs, &file, name, LFS_O_RDONLY));
    CHECK(lfs_file_read(&fs, &file, copy, sizeof copy) == size && !lfs_file_close(&fs, &file));
    CHECK(!memcmp(text, copy, size));
    if (number % 3 == 0)
      CHECK(!lfs_remove(&fs, name));
  }
  CHECK(!lfs_unmount(&fs));
  print_digest("disk", disk, sizeof disk);
}

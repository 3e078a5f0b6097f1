CFLAGS = -O2

program: main.o pixels.o checksum.o
	$(CC) $(CFLAGS) $(LDFLAGS) -nostdlib -static -fuse-ld=lld $^ -o $@

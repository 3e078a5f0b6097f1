project('pixels', 'c')

pixels = static_library('pixels', 'pixels.c', 'checksum.c')
executable('program', 'main.c', link_with: pixels, link_args: ['-nostdlib', '-static'])

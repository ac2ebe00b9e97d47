cmake -B build -DWITH_ZSTD=OFF
cc -DWITH_ZSTD=1 -c check.c

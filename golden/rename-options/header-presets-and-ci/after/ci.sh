cmake -B build -DDEMO_WITH_ZSTD=OFF
cc -DWITH_ZSTD=1 -c check.c

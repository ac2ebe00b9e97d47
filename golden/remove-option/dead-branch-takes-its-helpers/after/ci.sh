cmake -S . -B small -DDEMO_TAIL=OFF
cmake -S . -B full -DDEMO_REEL=ON

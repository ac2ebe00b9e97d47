cmake -S . -B small -DDEMO_REEL=OFF -DDEMO_TAIL=OFF
cmake -S . -B full -DDEMO_REEL=ON

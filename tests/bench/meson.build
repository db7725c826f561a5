executable('crowd_peer', 'peers/crowd.c', dependencies: libm)

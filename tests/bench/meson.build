executable('crowd_peer', 'peers/crowd.c', dependencies: libm)
executable('pyramid_peer', 'peers/pyramid.c', dependencies: [chipmunk, libm])
executable('walls_peer', 'peers/walls.c')

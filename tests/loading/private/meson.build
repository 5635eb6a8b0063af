# In a folder that only the RUNPATH of a library names.
next_library = shared_library('next', 'whose.c', c_args: '-DWHOSE="next"')
hidden_library = shared_library('hidden', 'whose.c', c_args: '-DWHOSE="hidden"')
own_gl_library = shared_library('own_gl', 'own_gl.c')

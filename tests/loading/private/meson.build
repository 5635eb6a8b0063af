# In a folder that only libcaller's RUNPATH names.
next_library = shared_library('next', 'whose.c', c_args: '-DWHOSE="next"')
hidden_library = shared_library('hidden', 'whose.c', c_args: '-DWHOSE="hidden"')

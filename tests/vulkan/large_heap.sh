# shellcheck shell=bash
# A copy of each descriptor would take 24 MB.
added=$(($(<hooked/growth) - $(<native/growth)))
((added < 8000)) || fail "the layer takes $added kB for two heaps that name one buffer"

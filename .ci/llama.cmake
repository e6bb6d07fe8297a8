# The least of llama.cpp that can write a few test definitions. Too slow for real use.

# llama-cpp-python forces this on in the cache, so -D cannot turn it off. A variable can.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)

# Optimising the C++ is most of the compile time. Without these two C++ kernels, matrix products
# run in C, which is optimised.
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(GGML_LLAMAFILE OFF)
set(GGML_CPU_REPACK OFF)
set(LLAMA_ALL_WARNINGS OFF)

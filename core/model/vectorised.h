#pragma once

// For a loop over a chunk: it is compiled for newer CPUs too, and the program picks its own.
// Before AVX2, x86 cannot compare 64-bit numbers in vectors.
// clang leaves out the constructors that only such clones call, and cannot link.
// Under ThreadSanitizer, the choice would be made before its runtime is loaded, and crash.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TAKT_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define TAKT_VECTORISED
#endif

"""The rules as short branch-free loops over the lanes, which LLVM turns into vector code."""

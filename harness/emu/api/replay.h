/* Executable graphs. */
#ifndef EMU_API_REPLAY_H
#define EMU_API_REPLAY_H

#include "emu/api/graphs.h"

struct CUgraphExec_st {
  cudaGraph_t graph; /* its own copy */
  bool frees_on_launch;
};

#endif

/* Executable graphs. */
#ifndef EMU_API_REPLAY_H
#define EMU_API_REPLAY_H

#include "emu/api/graphs.h"

struct CUgraphExec_st {
  cudaGraph_t graph; /* its own copy */
  bool frees_on_launch;
  emu_clock ending; /* of its latest launch, which was in this epoch: */
  uint64_t epoch;
};

#endif

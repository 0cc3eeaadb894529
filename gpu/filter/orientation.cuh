// Batch insertion as graph orientation. Buckets are vertices. Each fingerprint, held or new, is an
// edge that points at one of its two buckets. In each round, overfull buckets flip some of their
// edges, chosen at random. Then the table is written afresh, and new edges that find no room are
// refused.
//
// A bucket never gives up more than its excess, so the number of edges that fit never falls. If the
// rounds run out, buckets with too many held edges send back those that came from elsewhere. That
// ends, at worst with all where they began, and every held fingerprint has a slot.
#pragma once

#include "operations.cuh"

namespace wck::filter {

// The rounds also run out once PATIENCE of them have made no more edges fit.
#ifdef WCK_SMALL_TILES
constexpr unsigned MAX_ROUNDS = 16, ROUNDS_PER_SURVEY = 4, PATIENCE = 8;
constexpr size_t MAX_ORIENTED_KEYS = 9000;
#else
constexpr unsigned MAX_ROUNDS = 256, ROUNDS_PER_SURVEY = 8, PATIENCE = 48;
constexpr size_t MAX_ORIENTED_KEYS = 1 << 29; // at a time, so that a bucket's load fits an int
#endif

struct alignas(8) Edge {
  uint32_t bucket;      // numbered through the whole table
  uint32_t fingerprint; // EMPTY: there is no such edge
};

struct Survey {
  uint32_t excess; // of all overfull buckets; at most the number of new edges
  uint32_t any_room;
};

struct Graph {
  Table table;
  size_t held; // one edge for each slot comes first, then one for each key
  Edge *edges;
  int *loads;
  Survey *survey;

  Graph(Scratch &scratch, const Table &of, size_t n)
      : table(of), held(of.all_slots()), edges(scratch.take<Edge>(held + n)),
        loads(scratch.take<int>(of.all_buckets())), survey(scratch.take<Survey>(1)) {}

  __device__ int load_at(Edge edge) const {
    return *static_cast<volatile int *>(loads + edge.bucket);
  }

  // Flips edge `i` if its bucket still has an excess.
  __device__ void shed(size_t i, Edge edge) const {
    if (atomicSub(loads + edge.bucket, 1) > int(table.slots)) {
      const uint32_t local = edge.bucket % table.buckets;
      edge.bucket += table.other_bucket(local, edge.fingerprint) - local;
      edges[i] = edge;
    }
    atomicAdd(loads + edge.bucket, 1);
  }
};

static __global__ void list_edges(Graph graph, Batch batch) {
  const size_t i = each_index();
  const Table &table = graph.table;
  if (i < graph.held)
    graph.edges[i] = {uint32_t(i / table.slots), table.fingerprint_at(i)};
  else if (i - graph.held < batch.n) {
    const Place place = table.place(batch.keys[i - graph.held]);
    graph.edges[i] = {place.segment * table.buckets + place.item.bucket, place.item.fingerprint};
  }
}

// Edge `i`, if it is one of the first `count`.
__device__ inline Edge edge_among(const Graph &graph, size_t i, size_t count) {
  return i < count ? graph.edges[i] : Edge{0, EMPTY};
}

static __global__ void count_loads(Graph graph, size_t count) {
  const Edge edge = edge_among(graph, each_index(), count);
  if (edge.fingerprint != EMPTY)
    atomicAdd(graph.loads + edge.bucket, 1);
}

// About twice the excess volunteers, so that few overfull buckets sit out a round.
static __global__ void flip_at_random(Graph graph, size_t count, uint64_t round) {
  const size_t i = each_index();
  const Edge edge = edge_among(graph, i, count);
  if (edge.fingerprint == EMPTY)
    return;
  const int load = graph.load_at(edge), excess = load - int(graph.table.slots);
  if (excess > 0 && __umulhi(uint32_t(scramble(i + ((round + 1) << 40))), uint32_t(load + excess)) <
                        2 * uint32_t(excess))
    graph.shed(i, edge);
}

static __global__ void send_back(Graph graph) {
  const size_t i = each_index();
  const Edge edge = edge_among(graph, i, graph.held);
  if (edge.fingerprint != EMPTY && edge.bucket != i / graph.table.slots &&
      graph.load_at(edge) > int(graph.table.slots))
    graph.shed(i, edge);
}

static __global__ void survey_loads(Graph graph) {
  const size_t i = each_index();
  const int excess = i < graph.table.all_buckets() ? graph.loads[i] - int(graph.table.slots) : 0;
  const uint32_t through = warp_inclusive_scan<Sum<uint32_t>>(uint32_t(max(excess, 0)));
  const uint32_t total = scan_warps<Sum<uint32_t>, EACH_THREADS>(through).total;
  const bool room = __syncthreads_or(excess < 0);
  if (threadIdx.x == 0 && total > 0)
    atomicAdd(&graph.survey->excess, total);
  if (threadIdx.x == 0 && room)
    atomicOr(&graph.survey->any_room, 1u);
}

// Writes edges [first, end) where they point. `stored` is null for edges that are sure to fit.
static __global__ void write_edges(Graph graph, size_t first, size_t end, uint8_t *stored) {
  const Table &table = graph.table;
  const Edge edge = edge_among(graph, first + each_index(), end);
  if (edge.fingerprint == EMPTY)
    return;
  const Segment<0, true> segment = {table, table.segment(edge.bucket / table.buckets)};
  const bool fits =
      apply_in_bucket<Op::INSERT>(segment, {edge.bucket % table.buckets, edge.fingerprint});
  if (stored)
    stored[each_index()] = fits;
}

inline cudaError_t recount(const Graph &graph, size_t count, cudaStream_t stream) {
  WCK_TRY(cudaMemsetAsync(graph.loads, 0, graph.table.all_buckets() * sizeof(int), stream));
  return launch_each(count_loads, count, stream, graph, count);
}

inline cudaError_t take_survey(const Graph &graph, Survey *survey, cudaStream_t stream) {
  WCK_TRY(cudaMemsetAsync(graph.survey, 0, sizeof(Survey), stream));
  WCK_TRY(launch_each(survey_loads, graph.table.all_buckets(), stream, graph));
  WCK_TRY(cudaMemcpyAsync(survey, graph.survey, sizeof(Survey), cudaMemcpyDeviceToHost, stream));
  return cudaStreamSynchronize(stream);
}

inline cudaError_t insert_by_orienting(const Graph &graph, Batch batch) {
  const cudaStream_t stream = batch.stream;
  const size_t count = graph.held + batch.n;
  WCK_TRY(launch_each(list_edges, count, stream, graph, batch));
  WCK_TRY(recount(graph, count, stream));
  Survey survey;
  WCK_TRY(take_survey(graph, &survey, stream));
  for (uint64_t round = 0, gained = 0;
       survey.excess > 0 && survey.any_room && round < MAX_ROUNDS && round - gained < PATIENCE;) {
    const uint32_t before = survey.excess;
    do
      WCK_TRY(launch_each(flip_at_random, count, stream, graph, count, round));
    while (++round % ROUNDS_PER_SURVEY != 0);
    WCK_TRY(take_survey(graph, &survey, stream));
    gained = survey.excess < before ? round : gained;
  }
  if (survey.excess > 0)
    WCK_TRY(recount(graph, graph.held, stream));
  while (survey.excess > 0) {
    WCK_TRY(launch_each(send_back, graph.held, stream, graph));
    WCK_TRY(take_survey(graph, &survey, stream));
  }
  WCK_TRY(cudaMemsetAsync(graph.table.words, 0, graph.table.bytes(), stream));
  WCK_TRY(launch_each(write_edges, graph.held, stream, graph, size_t(0), graph.held, nullptr));
  return launch_each(write_edges, batch.n, stream, graph, graph.held, count, batch.results);
}

} // namespace wck::filter

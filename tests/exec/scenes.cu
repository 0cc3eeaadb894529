// A program for `warpcheck exec`, whose argument names what it does. A comment such as @race marks
// a line that a test expects in a finding.
#include <atomic>
#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

extern "C" int cublasCreate_v2(void **handle);

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      printf("line %d: %s\n", __LINE__, #condition);                                               \
      exit(99);                                                                                    \
    }                                                                                              \
  } while (0)

constexpr int N = 64;
__device__ int variable;

__global__ void add_one(int *data) { data[threadIdx.x] += 1; }
__global__ void read_variable(int *data) { *data = variable; }

__global__ void overrun(int *data) {
  data[threadIdx.x + 1] = 1; // @overrun
}

__global__ void reverse(int *data, bool barrier) {
  __shared__ int tile[N];
  tile[threadIdx.x] = int(threadIdx.x) + 1; // @store
  if (barrier)
    __syncthreads();
  data[blockIdx.x * N + threadIdx.x] = tile[N - 1 - threadIdx.x]; // @load
}

// After a coalesced store by all threads, one of them reads the element of thread 53.
__global__ void read_one(int *data, unsigned reader) {
  data[threadIdx.x] = 1; // @coalesced
  if (threadIdx.x == reader)
    data[N] = data[53];
}

__global__ void read_sparsely(const char *bytes, int *sum) {
  if (bytes[(size_t{blockIdx.x} * blockDim.x + threadIdx.x) * 512])
    *sum = 1;
}

static int *zeros(size_t count = N) {
  int *data = nullptr;
  cudaMalloc((void **)&data, count * sizeof(int)); // @allocation
  cudaMemset(data, 0, count * sizeof(int));
  return data;
}

static int *pinned_zeros() {
  int *data = nullptr;
  cudaMallocHost(&data, N * sizeof(int));
  return (int *)memset(data, 0, N * sizeof(int));
}

static int first_of(const int *data) {
  int value = -1;
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

static void clean() {
  int *data = zeros();
  reverse<<<1, N>>>(data, true);
  REQUIRE(first_of(data) == N);
  cudaFree(data);
}

static void race() { reverse<<<100, N>>>(zeros(100 * N), false); }

static void three_faults() {
  race();
  overrun<<<1, N>>>(zeros());
  cudaMalloc((int **)nullptr, 4); // @call
}

static void threads() {
  std::atomic<int> count{0};
  std::vector<std::thread> all;
  all.reserve(4);
  for (int i = 0; i < 4; i++)
    all.emplace_back([&] {
      int *data = zeros();
      for (int round = 0; round < 50; round++) {
        add_one<<<1, N, 0, cudaStreamPerThread>>>(data);
        cudaStreamSynchronize(cudaStreamPerThread);
        for (int k = 0; k < 1000; k++)
          count++;
      }
      REQUIRE(first_of(data) == 50);
    });
  for (std::thread &one : all)
    one.join();
  REQUIRE(count == 4 * 50 * 1000);
}

static void racing_threads() {
  int *data = zeros();
  for (int i = 0; i < 2; i++)
    std::thread([=] { add_one<<<1, N, 0, cudaStreamPerThread>>>(data); }).join();
}

static void in_child(void (*scene)()) {
  if (fork() == 0) {
    scene();
    exit(0);
  }
  wait(nullptr);
}

static void death_test() {
  add_one<<<1, N>>>(zeros());
  in_child([] { assert(getpid() == 0); });
}

static void devices(bool enabled) {
  int *first = zeros(), count = 0, seven = 7;
  REQUIRE(cudaGetDeviceCount(&count) == cudaSuccess && count == 2);
  cudaMemcpyToSymbol(variable, &seven, sizeof seven);
  cudaDeviceSynchronize();
  cudaSetDevice(1);
  int *second = zeros();
  read_variable<<<1, 1>>>(second);
  REQUIRE(first_of(second) == 0);
  if (enabled)
    cudaDeviceEnablePeerAccess(0, 0);
  add_one<<<1, N>>>(first);
  cudaMemcpyPeer(second, 1, first, 0, sizeof(int));
  REQUIRE(first_of(second) == 1);
}

// The memory belongs to the stream's device, whichever is current.
static void pool_of_other_device(bool granted) {
  cudaStream_t stream;
  cudaMemPool_t pool;
  int *data = nullptr;
  cudaStreamCreate(&stream);
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaSetDevice(1);
  cudaMallocAsync(&data, N * sizeof(int), stream);
  cudaStreamSynchronize(stream);
  const cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1},
                                    cudaMemAccessFlagsProtReadWrite};
  if (granted)
    cudaMemPoolSetAccess(pool, &access, 1);
  reverse<<<1, N>>>(data, true);
}

static void read_after_copy(bool waits) {
  int *host = pinned_zeros(), *data = zeros();
  add_one<<<1, N>>>(data);
  cudaMemcpyAsync(host, data, N * sizeof(int), cudaMemcpyDeviceToHost); // @copy
  if (waits)
    cudaStreamSynchronize(nullptr);
  printf("%d\n", host[3]); // @early
}

static void read_after_kernel(int index) {
  int *data = nullptr;
  cudaMallocManaged(&data, 2 * N * sizeof(int));
  memset(data, 0, 2 * N * sizeof(int));
  add_one<<<1, N>>>(data);
  printf("%d\n", data[index]); // @managed
  cudaFree(data);
}

static void polls() {
  int *flag = pinned_zeros();
  add_one<<<1, 1>>>(flag);
  while (!*(volatile int *)flag)
    continue;
  cudaEvent_t event;
  cudaEventCreate(&event);
  add_one<<<1, 1>>>(flag);
  cudaEventRecord(event);
  while (cudaEventQuery(event) == cudaErrorNotReady)
    continue;
  std::promise<void> woken;
  cudaLaunchHostFunc(
      nullptr, [](void *to) { ((std::promise<void> *)to)->set_value(); }, &woken);
  woken.get_future().wait();
  cudaDeviceSynchronize();
}

static void print_peak_kib() {
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, "VmHWM:", 6) == 0) {
      printf("%s", line + 6);
      break;
    }
}

// It waits only at the end.
static void launches(int count) {
  int *data = zeros();
  for (int i = 0; i < count; i++)
    add_one<<<1, 1>>>(data);
  REQUIRE(first_of(data) == count);
  print_peak_kib();
}

// Each thread's one byte takes 20 KiB of shadow memory, which would make 3.75 GiB.
static void touches_much() {
  int *sum = zeros();
  read_sparsely<<<768, 256>>>((const char *)zeros(768 * 256 * 128), sum);
  REQUIRE(first_of(sum) == 0);
  print_peak_kib();
}

// Two kernel nodes update the same array.
static void two_nodes(bool has_edge) {
  int *data = zeros();
  void *arguments[] = {&data};
  const cudaKernelNodeParams launch = {(void *)add_one, 1, N, 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t first, second;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&first, graph, nullptr, 0, &launch);
  cudaGraphAddKernelNode(&second, graph, &first, has_edge, &launch);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, nullptr);
  REQUIRE(first_of(data) == 2 || !has_edge);
}

static void unwritten() {
  int *data = nullptr;
  cudaMalloc(&data, N * sizeof(int));
  add_one<<<1, N>>>(data);
  cudaFree(data);
}

static cudaGraphExec_t two_branches(int *one, int *other) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t node;
  cudaGraphCreate(&graph, 0);
  for (int *data : {one, other}) {
    void *arguments[] = {&data};
    const cudaKernelNodeParams launch = {(void *)add_one, 1, N, 0, arguments, nullptr};
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  }
  cudaGraphInstantiate(&executable, graph, 0);
  return executable;
}

// Its kernels run on the second device, though the first one launches it.
static void graph_of_other_device(bool has_own_memory) {
  int *one = zeros();
  cudaSetDevice(1);
  const cudaGraphExec_t executable = two_branches(has_own_memory ? zeros() : one, zeros());
  cudaDeviceSynchronize();
  cudaSetDevice(0);
  cudaGraphLaunch(executable, nullptr);
}

// The launches alternate between two streams. A kernel in a third may race with all of them.
static void relaunched_graph(bool races) {
  int *one = zeros(), *other = zeros();
  const cudaGraphExec_t executable = two_branches(one, other);
  cudaStream_t streams[3];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  for (int i = 0; i < 100; i++)
    cudaGraphLaunch(executable, streams[i % 2]);
  if (races)
    add_one<<<1, N, 0, streams[2]>>>(other);
  REQUIRE(first_of(one) == 100);
}

static void too_much() {
  void *data = nullptr;
  REQUIRE(cudaMalloc(&data, size_t{64} << 30) == cudaErrorMemoryAllocation);
  cudaGetLastError();
  clean();
}

static void own_handler() {
  signal(SIGSEGV, [](int) { _exit(0); });
  clean();
  void *handle = nullptr;
  cublasCreate_v2(&handle); // @closed
}

// It leaves a child that is in a session of its own, and prints that child's id.
static void lingers(bool interrupts) {
  clean();
  if (const pid_t child = fork())
    printf("%d\n", child);
  else {
    setsid();
    sleep(60);
  }
  fflush(stdout);
  if (interrupts) // the log's path starts with /proc/ and warpcheck's id
    kill(atoi(getenv("WARPCHECK_EXEC_LOG") + strlen("/proc/")), SIGINT);
  sleep(60);
}

static const bool ran_early = getenv("RACE_EARLY") && (race(), true);

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)();
  } scenes[] = {{"clean", clean},
                {"race", race},
                {"three-faults", three_faults},
                {"threads", threads},
                {"racing-threads", racing_threads},
                {"racing-child", [] { in_child(race); }},
                {"death-test", death_test},
                {"peers", [] { devices(true); }},
                {"no-peers", [] { devices(false); }},
                {"granted-pool", [] { pool_of_other_device(true); }},
                {"closed-pool", [] { pool_of_other_device(false); }},
                {"waits-for-copy", [] { read_after_copy(true); }},
                {"ignores-copy", [] { read_after_copy(false); }},
                {"reads-beside-kernel", [] { read_after_kernel(N); }},
                {"ignores-kernel", [] { read_after_kernel(1); }},
                {"polls", polls},
                {"few-launches", [] { launches(10000); }},
                {"many-launches", [] { launches(100000); }},
                {"reads-own", [] { read_one<<<1, N>>>(zeros(N + 1), 53); }},
                {"reads-other", [] { read_one<<<1, N>>>(zeros(N + 1), 48); }},
                {"touches-much", touches_much},
                {"graph-edge", [] { two_nodes(true); }},
                {"no-graph-edge", [] { two_nodes(false); }},
                {"graph-own-memory", [] { graph_of_other_device(true); }},
                {"graph-other-memory", [] { graph_of_other_device(false); }},
                {"graph-relaunched", [] { relaunched_graph(false); }},
                {"graph-overtaken", [] { relaunched_graph(true); }},
                {"unwritten", unwritten},
                {"huge-block", [] { add_one<<<1, 2048>>>(zeros()); }},
                {"too-much", too_much},
                {"closed", own_handler},
                {"leak", [] { add_one<<<1, N>>>(zeros()); }},
                {"exit-7", [] { clean(), exit(7); }},
                {"aborts", [] { clean(), abort(); }},
                {"sleeps", [] { lingers(false); }},
                {"interrupts", [] { lingers(true); }}};
  for (const auto &scene : scenes)
    if (argc > 1 && strcmp(argv[1], scene.name) == 0)
      scene.run();
}

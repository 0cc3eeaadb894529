// Graphs that are built node by node. It goes after captures.cuh.
#include "probe.cuh"

__global__ void append_digit(int *to, int digit) { *to = *to * 10 + digit; }

static cudaKernelNodeParams appending(int digit) {
  static int kept;
  static void *arguments[] = {&memory, &kept};
  kept = digit;
  return {reinterpret_cast<void *>(append_digit), 1, 1, 0, arguments, nullptr};
}

static cudaGraphNode_t add_digit(int digit, cudaGraphNode_t after = nullptr) {
  cudaGraphNode_t node = nullptr;
  const cudaKernelNodeParams launch = appending(digit);
  OK(cudaGraphAddKernelNode(&node, graph, &after, after != nullptr, &launch));
  return node;
}

static cudaError_t add_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

static int digits_of_a_launch() {
  OK(cudaMemsetAsync(memory, 0, sizeof(int), stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  return read_back(memory);
}

PROBE(edges_decide_the_order_of_nodes) {
  OK(cudaGraphCreate(&graph, 0));
  const cudaGraphNode_t last = add_digit(3), first = add_digit(1), middle = add_digit(2, first);
  OK(add_edge(middle, last));
  IS(add_edge(middle, last), cudaErrorInvalidValue);
  IS(add_edge(last, last), cudaErrorInvalidValue);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  IS(digits_of_a_launch(), 123);
  cudaGraphNode_t nodes[4] = {first, first, first, first};
  size_t count = 4;
  OK(cudaGraphGetNodes(graph, nodes, &count));
  IS(count == 3 && nodes[0] == last && !nodes[3], true);
  OK(cudaGraphGetRootNodes(graph, nodes, &count));
  IS(count == 1 && nodes[0] == first, true);
  count = 0;
  IS(cudaGraphGetNodes(graph, nodes, &count), cudaErrorInvalidValue);
  const cudaGraphNode_t twice[] = {first, first};
  IS(cudaGraphAddEmptyNode(nodes, graph, twice, 2), cudaErrorInvalidValue);
  OK(add_edge(last, first));
  IS(cudaGraphInstantiate(&executable, graph, 0), cudaErrorInvalidValue);
}

PROBE(an_executable_graph_is_a_copy_that_can_be_changed) {
  OK(cudaGraphCreate(&graph, 0));
  const cudaGraphNode_t first = add_digit(1), second = add_digit(2, first);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  cudaKernelNodeParams launch = appending(7);
  OK(cudaGraphKernelNodeSetParams(first, &launch));
  IS(digits_of_a_launch(), 12);
  OK(cudaGraphExecKernelNodeSetParams(executable, second, &launch));
  IS(digits_of_a_launch(), 17);
  cudaGraphExecUpdateResultInfo info;
  OK(cudaGraphExecUpdate(executable, graph, &info));
  IS(digits_of_a_launch(), 72);
  OK(cudaGraphNodeSetEnabled(executable, second, 0));
  IS(digits_of_a_launch(), 7);
  const cudaGraphNode_t third = add_digit(3, second);
  IS(cudaGraphExecKernelNodeSetParams(executable, third, &launch), cudaErrorInvalidValue);
  IS(cudaGraphExecUpdate(executable, graph, &info), cudaErrorGraphExecUpdateFailure);
  IS(info.result, cudaGraphExecUpdateErrorTopologyChanged);
}

PROBE(a_child_and_a_clone_are_copies) {
  OK(cudaGraphCreate(&graph, 0));
  const cudaGraphNode_t original = add_digit(2);
  cudaGraph_t child = graph, clone;
  cudaGraphNode_t node, found;
  OK(cudaGraphClone(&clone, child));
  OK(cudaGraphNodeFindInClone(&found, original, clone));
  IS(found != original, true);
  OK(cudaGraphCreate(&graph, 0));
  const cudaGraphNode_t first = add_digit(1);
  OK(cudaGraphAddChildGraphNode(&node, graph, &first, 1, child));
  OK(cudaGraphDestroy(child));
  add_digit(3, node);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  IS(digits_of_a_launch(), 123);
}

PROBE(nodes_fill_copy_and_call_the_host) {
  OK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t filled, copied, called;
  cudaMemsetParams fill = {memory, 16, 0x01020304, 3, 2, 2};
  IS(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill), cudaErrorInvalidValue);
  fill.elementSize = 4;
  OK(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  OK(cudaGraphAddMemcpyNode1D(&copied, graph, &filled, 1, pinned, memory + 5, 4,
                              cudaMemcpyDefault));
  const cudaHostNodeParams call = {[](void *) { pinned[1] = pinned[0] + 1; }, nullptr};
  OK(cudaGraphAddHostNode(&called, graph, &copied, 1, &call));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  IS(digits_of_a_launch(), 0x01020304);
  IS(pinned[1], 0x01020305);
  IS(read_back(memory + 2), 0);
}

PROBE(a_capture_has_a_node_for_each_call_that_does_work) {
  begin();
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(other_stream, event));
  OK(cudaMemset2DAsync(other_memory, 16, 1, 4, 3, other_stream));
  OK(cudaEventRecord(event, other_stream));
  OK(cudaStreamWaitEvent(stream, event));
  OK(end());
  cudaGraphNode_t nodes[4];
  cudaGraphNodeType type;
  size_t count = 4;
  OK(cudaGraphGetNodes(graph, nodes, &count));
  IS(count, 2);
  OK(cudaGraphNodeGetType(nodes[1], &type));
  IS(type, cudaGraphNodeTypeMemset);
}

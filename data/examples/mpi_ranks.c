/* Each rank says where it runs and which of its node's GPUs is its to use. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  char node[MPI_MAX_PROCESSOR_NAME] = "", *nodes;
  int rank, ranks, length, i, local_rank = 0, gpus;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  /* Count the lower ranks on this node. Without that, every rank would take GPU 0. */
  MPI_Get_processor_name(node, &length);
  nodes = (char*)malloc(ranks * sizeof node);
  MPI_Allgather(node, sizeof node, MPI_CHAR, nodes, sizeof node, MPI_CHAR, MPI_COMM_WORLD);
  for (i = 0; i < rank; i++) local_rank += strcmp(nodes + i * sizeof node, node) == 0;
  free(nodes);

  /* A CUDA program would now call cudaSetDevice(local_rank % gpus). */
  gpus = argc > 1 ? atoi(argv[1]) : 0;
  if (gpus > 0) {
    printf("rank %d of %d on %s takes GPU %d\n", rank, ranks, node, local_rank % gpus);
  } else {
    printf("rank %d of %d on %s has no GPU\n", rank, ranks, node);
  }
  MPI_Finalize();
  return 0;
}

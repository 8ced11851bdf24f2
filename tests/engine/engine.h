#pragma once

namespace cairn {
struct Kernels;
}

namespace cairn::test {

/// Checks the plain and the fused steps of every layer against autograd, and returns the number of failures.
int checkGradients();
/// The same for seeded random graphs, with fan-out, shared weights, and several inputs and outputs.
int checkGraphs();
/// Checks training on several named inputs, and on targets that are tensors, against autograd and PyTorch's losses.
int checkFields();
/// Checks dropout's masks against the law that they must follow, and returns the number of failures.
int checkDropout(const Kernels* kernels);
/// Checks the gathering of rows that a GPU uses and, if there is one, its curve and its exact resume.
int checkDevices();
/// Prints the time of a training step for each benchmark network, on made-up rows.
void benchEngine();
/// Operations a second on all cores, in a matrix product that never leaves the first-level cache.
double peakRate();

} // namespace cairn::test

#pragma once

namespace cairn::test {

/// Checks the plain and the fused steps of every layer against autograd, and returns the number of failures.
int checkGradients();
/// Checks the gathering of rows that a GPU uses and, if there is one, its curve and its exact resume.
int checkDevices();
/// Prints the time of a training step for each benchmark network, on made-up rows.
void benchEngine();
/// Operations a second on all cores, in a matrix product that never leaves the first-level cache.
double peakRate();

} // namespace cairn::test

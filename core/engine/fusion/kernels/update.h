// Part of kernels.cpp, which includes it once for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

void update(const UpdateStep& given, std::int64_t offset, std::span<const float> gradients) {
    const UpdateStep step = given;
    const std::int64_t size = std::ssize(gradients);
    for (std::int64_t i = 0, at = offset; i < size; i += lanes, at += lanes) {
        const std::int64_t count = size - i;
        const Vector parameter = load(step.parameters + at, count) * all(step.shrink);
        const Vector gradient = hn::MulAdd(all(step.decay), parameter, load(gradients.data() + i, count));
        Vector direction = gradient;
        if (step.first) {
            direction = hn::MulAdd(all(step.keepFirst), load(step.first + at, count), all(step.takeFirst) * gradient);
            store(direction, step.first + at, count);
        }
        if (step.isAdam) {
            const Vector second = hn::MulAdd(all(step.keepSecond), load(step.second + at, count),
                                             all(step.takeSecond) * gradient * gradient);
            store(second, step.second + at, count);
            direction = direction / hn::MulAdd(hn::Sqrt(second), all(step.secondCorrection), all(step.epsilon));
        } else if (step.lookAhead != 0) {
            direction = hn::MulAdd(all(step.lookAhead), direction, gradient);
        }
        store(hn::NegMulAdd(all(step.rate), direction, parameter), step.parameters + at, count);
    }
}

// NOLINTEND(misc-definitions-in-headers)

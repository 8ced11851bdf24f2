#include "core/engine/step_site.h"

#include "core/engine/weights.h"

namespace cairn {

bool StepSite::hasBackward() const {
    return std::ranges::count(m_place.getsGradient, true) > 0;
}

Signal StepSite::output(Signal parts) {
    const std::size_t index = m_outputs.size();
    if (!parts.value)
        parts.value = m_plan.buffers.buffer(outputType(index));
    if (!parts.gradient && m_place.getsGradient.at(index))
        parts.gradient = m_plan.buffers.buffer(outputType(index));
    return m_outputs.emplace_back(parts);
}

Signal StepSite::output() {
    return output({});
}

Signal StepSite::assignedOutput() {
    return output({slot()});
}

bool StepSite::mayOverwriteInput() const {
    return !m_plan.buffers.isProtected(input().value);
}

Signal StepSite::overwritingOutput() {
    return output(mayOverwriteInput() ? input() : Signal());
}

Signal StepSite::viewOutput() {
    const Signal out = assignedOutput();
    m_plan.buffers.share(out.value, input().value);
    m_plan.buffers.protect(out.value);
    return out;
}

void StepSite::keep(const at::Tensor* value) {
    // Even without a backward step, so that evaluation meets the same layouts as training, and rounds alike.
    m_plan.buffers.protect(value);
    m_kept.push_back(value);
}

at::Tensor* StepSite::keptBuffer(const TensorType& type) {
    at::Tensor* const buffer = m_plan.buffers.buffer(type);
    keep(buffer);
    return buffer;
}

void StepSite::addBackward(Step step) {
    if (hasBackward())
        m_plan.backward.prepend(std::move(step));
}

StepSite::OwnUpdate StepSite::takeOverUpdate(std::size_t index) {
    // Another use would still need the old values, and bring a gradient of its own.
    const ValueId value = operation().inputs.at(index);
    if (!m_plan.update || !input(index).gradient || m_place.wiring.useCount(value) > 1)
        return {};
    const Weights::Placement& placement = weights().placementOf(graph().values[value].name);
    const Range taken{placement.offset, placement.offset + elementCount(placement.entry.shape)};
    std::vector<Range>& left = m_plan.leftToUpdate;
    const auto around =
        std::ranges::find_if(left, [&](Range range) { return range.first <= taken.first && taken.end <= range.end; });
    const Range after{taken.end, std::exchange(around->end, taken.first)};
    left.insert(around + 1, after);
    return {m_plan.update, taken.first};
}

} // namespace cairn

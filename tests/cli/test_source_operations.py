"""torch's functions, as Cairn reads them from source, give PyTorch's values, dtypes and gradients."""

# A case is one line, however long.
# ruff: noqa: E501

import pytest
from source_oracle import assert_alike

ELEMENTWISE = """
[getattr(torch, n)(a) for n in "exp expm1 sin cos atan sinh cosh erf erfc neg abs sign tanh sigmoid relu".split()]
[getattr(a.abs() + 1.1, n)() for n in "log log1p log2 log10 sqrt rsqrt reciprocal acosh asinh lgamma square".split()]
[getattr(a.tanh() * 0.8, n)() for n in "asin acos atanh erfinv tan arctan".split()], a.sigmoid().logit(0.2)
[getattr(a * 3, n)() for n in "floor ceil round trunc isnan isinf isfinite".split()], torch.selu(a)
i.exp(), i.abs(), -i, i.sign(), i.tanh(), i.sigmoid(), i.relu(), F.relu(i), i.floor(), i.square(), mask.sigmoid()
a + b, a - v, a * s, a / (b.abs() + 1), 2 + a, 2 - a, 2 * a, 2 / (a.abs() + 1), a**2, 2**a, (a.abs() + 1) ** b, +a
i + 1, i + 1.5, i * s, i / 2, i / (i.abs() + 1), i // 3, i % 3, i % -3, 7 // (i.abs() + 1), 7 % (i.abs() + 1), i**2
mask + mask, mask * 2, mask * 0.5, mask + i, mask * a, 1 - mask.float(), mask * True, 2.0**i, 2 ** i.abs(), 3 - i
a % 0.7, a.fmod(0.7), i.fmod(3), i.fmod(-3), a.detach() // 0.3, i // (i.abs() + 1), torch.remainder(i, i.abs() + 2)
torch.div(i, 3, rounding_mode="trunc"), torch.div(i, 3, rounding_mode="floor"), torch.div(a, 0.3, rounding_mode="trunc")
torch.add(a, b, alpha=2), torch.sub(a, 3, alpha=2), a.add(i), torch.mul(2, a), torch.add(i, i, alpha=3), a.sub(other=b)
i * torch.tensor(2.0), a * torch.tensor(2.0, dtype=torch.float64), i.byte() + 250, i.byte() * torch.tensor(3), i.byte() + i
a < b, a <= 0, a > v, 0 >= a, i == 2, i != i.t()[0, 0], a.gt(0.5), i > 1.5, torch.ge(a, b), a.le(b), i == i, i < 1, i != 0
mask & (a > 0), mask | (a > 0), mask ^ (a > 0), ~mask, ~i, i & 3, 4 | i, True & mask, mask & True, i ^ i.abs()
torch.logical_and(i, a), torch.logical_or(mask, i), torch.logical_xor(i, mask), torch.logical_not(a), mask.logical_not()
torch.maximum(a, b), torch.minimum(a, v), torch.max(a, b), torch.min(i, a), torch.atan2(a, b), a.max(other=b)
a.clamp(-0.5, 0.5), a.clamp(min=0), a.clip(max=0), i.clamp(0, 2), i.clamp(0.5, 2), a.clamp(b, b + 1), a.clamp_min(b)
a.clamp(a.detach(), None), a.clamp_max(0.1), a.clamp(1, -1)
torch.where(mask, a, b), torch.where(mask, a, 0), torch.where(mask, 1, 0), torch.where(mask, 1.0, i), a.where(mask, v)
mask.where(a > 0, ~mask), torch.where(mask, 1.0, 0.0), torch.where(condition=mask, input=a, other=-1.5)
a.masked_fill(mask, -2), a.masked_fill(mask[0], s), i.masked_fill(mask, 7), a.masked_fill(mask, -math.inf).softmax(-1)
a.lerp(b, 0.3), a.lerp(b, v), torch.addcmul(a, b, v, value=2), torch.addcdiv(a, b, v.exp()), a.clone(), a.contiguous()
torch.nan_to_num(a.detach() / mask, 1.0, 2.0, -3.0), (a.detach() * mask / mask).nan_to_num()
(a * 3).long(), a.bool(), i.float(), mask.long(), i.to(a), i.type_as(a), i.to("cpu", torch.float32)
i.type(torch.FloatTensor), a.type(torch.long), i.type("torch.FloatTensor"), a.to(int), a.to(dtype=bool), i.type(torch.Tensor)
a.softmax(0), torch.log_softmax(x, -2), s.softmax(0), i.softmax(1, dtype=torch.float32), torch.softmax(a, axis=1)
torch.where(i > 0, i, 0.5), torch.where(mask, i, 2), torch.maximum(i, s), i.clamp(min=s), mask.float().masked_fill(i > 0, 2), a.clamp(max=s)
i.byte().any(), i.byte().all(0), (i.byte() // 2), -i.byte(), i.byte().sum(), mask.byte() * 0.5, i.byte().cumsum(0), i.round(), 2 / i.abs().add(1)
torch.div(i * 10**8 + 1, 3, rounding_mode="trunc") % 1000, torch.add(mask, mask), torch.pow(2, i.abs()), i.pow(2.0), mask.long() ** 0
a + np.sqrt(2), a * torch.tensor([2]), a / torch.sqrt(torch.tensor(4)), torch.full((2,), torch.tensor(2.5)), a.pow(torch.tensor(2))
s + 1, s * s, s.exp(), s.sum(), s.mean(), s.max(), s.t(), s.flatten(), s.unsqueeze(0), s.squeeze(), s.expand(2, 2), s[None]
a[:0] + 1, a[:0].sum(), a[:0].sum(0), torch.cat([a[:0], b]), a[:, 5:].exp(), a[:0].t(), a[:0] @ v, a[3:1].relu()
"""

REDUCING = """
x.sum(), x.sum(1), x.sum((0, -1), keepdim=True), x.sum(axis=-1, keepdims=True), i.sum(0), mask.sum(), x.sum(dim=[])
i.sum(dtype=torch.float32), mask.sum(1, dtype=torch.uint8), i.mean(dtype=torch.float32), mask.sum(dtype=torch.bool)
x.mean(), x.mean(-1, True), x.mean([1, 2]), torch.mean(x, axis=0), x.amax(1), x.amin((0, 2)), x.logsumexp(-1), i.amax()
x.prod(1), v.prod(), i.prod(-1, keepdim=True), mask.prod(0), x.prod(axis=2), i.count_nonzero(), i.count_nonzero(1)
mask.any(), mask.all(1), i.any(0, keepdim=True), torch.all(a > -9), mask.any(axis=1)
x.var(), x.var(1), x.var(False), x.std(-1, unbiased=False, keepdim=True), x.std((0, 1), correction=2), x.var(1, False, True)
torch.var_mean(x, 1), torch.std_mean(x, dim=(1, 2), unbiased=False, keepdim=True), x.std(axis=0)
x.norm(), x.norm(1), x.norm(dim=1), x.norm(3, -1, True), x.norm(math.inf, 1), torch.norm(x, p="fro", dim=(1, 2))
torch.linalg.norm(a), torch.linalg.norm(a, 1, 1), torch.linalg.norm(v, 3), torch.linalg.vector_norm(x, 1, (0, 2), True)
x.max(), x.min(), x.max(1), x.min(-1, keepdim=True), x.max(dim=0).values, x.max(axis=1, keepdims=True), i.max(1)
a.relu().min(), a.relu().min(1), a.relu().amin(1), mask.max(), x.median(), x.median(1)
x.argmax(), x.argmax(1), x.argmin(-1, keepdim=True), i.argmax(axis=0), x.argmax(keepdim=True), i.argmin()
x.topk(2), x.topk(3, 1, largest=False), x.sort(), x.sort(1, descending=True), x.argsort(0), i.sort(dim=1, stable=True)
x.cumsum(1), mask.cumsum(-1), x.cumprod(2), i.cumsum(0, dtype=torch.float32), x.cumsum(axis=0), x.diff(), x.diff(2, 1)
a @ b.t(), a @ v, v @ v, v @ b.T, x @ x.mT, img @ x[0].t(), torch.bmm(x, x.transpose(1, 2)), a.mm(b.t()), a.mv(v), i @ i.t()
torch.addmm(s, a, b.t(), beta=2, alpha=3), torch.baddbmm(s, x, x.mT, beta=0), torch.outer(v, v), v.dot(v), torch.cdist(a, b, 1)
torch.einsum("ij,kj->ik", a, b), torch.einsum("b...i, b...j -> b...ij", x, x), torch.einsum("ji", a), torch.cdist(a, b)
torch.einsum("ii->i", a[:, :4]), torch.einsum("...j,j", [a, v]), torch.einsum("ij->", a), torch.einsum("bA,Bc", a, b)
"""

ARRANGING = """
x.view(-1, 6), x.reshape((4, -1)), x.view(size=(48,)), x.view_as(x), x.flatten(), x.flatten(1), img.flatten(1, -2), x.ravel()
x.unflatten(-1, (2, -1)), x.unsqueeze(-1), x[:1, :, :1].squeeze(), x[:1].squeeze(1), x[:1, :1].squeeze((0, 1)), x.unsqueeze(axis=1)
x.permute(2, 0, -2), x.permute(dims=(1, 0, 2)), x.transpose(-1, 0), a.t(), v.t(), x.swapaxes(0, 1), x.movedim(0, -1)
img.movedim((0, 1), (3, 0)), x.transpose(1, 2).reshape(2, -1), img.permute(0, 2, 3, 1).contiguous().view(2, -1)
v.expand(3, -1), v[:, None].expand(2, 5, 3), v.expand_as(a), v.broadcast_to((2, 5)), v.expand(size=(2, 5))
a.repeat(2, 1), v.repeat((2, 2)), a.tile(2), a.tile((2, 1, 2)), a.repeat_interleave(2), a.repeat_interleave(3, dim=-1)
x.narrow(1, -3, 2), x.select(-1, -2), x.unbind(1), x.split(4, -1), x.split([1, 0, 3], 1), x.chunk(4, 2), x.chunk(3, dim=1)
x.split(split_size=3, dim=1), torch.split(x, (2, 4), dim=2), x.chunk(2, axis=1), [row for row in a], a[:0].split(2)
torch.cat([a, b], -1), torch.cat((a, i)), torch.cat([torch.tensor([]), a], 1), torch.concat([a, mask], axis=1)
torch.cat([torch.tensor([]), i]), torch.stack([a, b], -1), torch.stack([s, s]), torch.hstack([v, s]), torch.vstack([v, a])
x.flip(1), torch.flip(x, [0, -1]), x.flip(dims=(2,)), x.roll(1), x.roll(-2, 1), torch.roll(x, (1, 2), (1, -1))
a.tril(), x.triu(1), mask.tril(-1), a.diag(), v.diag(), a.diag_embed(), a.diagonal(1), x.diagonal(-1, 2, 1), x.unfold(-1, 3, 2)
torch.meshgrid(v, a[:, 0], indexing="ij"), torch.meshgrid([v, a[:, 0], v], indexing="xy")
x[1], x[-1, 2], x[:, 1:3], x[..., ::2], x[None, :, None], x[..., -1], x[:, -9:9, 1::3], x[0, ..., None], x[...], x[1, 2, 3]
x[:, ids], x[:, [0, 2]], x[[0, 1], [1, 3]], x[[0, 1], :, [1, 3]], img[:, ids, ids], img[:, ids, :, ids], x[:, -ids], x[:, range(2)]
x[0, :, ids], img[:, 1, :, ids], x[..., None, ids], x[:, None, ids, None], x[:, (0, 1)], a[np.array([1, 0])], x[:, []]
x[torch.tensor(1), :, ids], x[ids[0, 0]], x[:, ids[0, 2], 1:], x[ids[0, 0], ids[0, 2]], x[:, : torch.tensor(2)]
x.index_select(-1, ids[0]), x.index_select(0, ids[0, 0]), a.gather(1, ids), torch.gather(a, dim=-2, index=ids)
a.scatter(1, ids[:1], b[:1, :3]), a.scatter(1, ids, 2.0), a.scatter(0, ids, value=1), a.scatter_add(1, ids, b[:2, :3])
a.index_add(0, ids[1], b[:3], alpha=2), F.one_hot(ids, 5), F.embedding(ids, a, 0), F.embedding(ids, a, None, None, 2.0, True)
x.size(), x.size(-1), x.dim(), x.ndim, x.numel(), len(x), x.shape[1:], x.shape.numel(), x.is_floating_point(), torch.is_tensor(x)
x.device == v.device, x.device.type, x.dtype == torch.float, torch.finfo(torch.float16).min, torch.finfo(x.dtype).eps
"""

CREATING = """
torch.zeros(2, 3), torch.ones((2,), dtype=torch.long), torch.full((2,), 3), torch.full([1], True), torch.zeros(size=(1, 0))
torch.ones_like(i), torch.zeros_like(a, dtype=torch.bool), torch.full_like(i, 2.7), torch.eye(2, 3), torch.ones(2, dtype=int)
a.new_zeros(2), i.new_ones((2, 2)), a.new_full((1,), 2), i.new_tensor([1.5]), a.new(2, 3).zero_(), a.new(a.size()).fill_(2)
torch.arange(4), torch.arange(1, 2, 0.3), torch.arange(5, 0, -2), torch.arange(3, dtype=torch.float), torch.arange(end=2.0)
torch.linspace(-1, 1, 7), torch.linspace(2, 3, 1), torch.logspace(0, 2, 3), torch.arange(3, device=a.device)
torch.tensor([[1, 2.5]]), torch.tensor([True, 2]), torch.tensor([True]), torch.tensor(3), torch.tensor([]), torch.tensor(range(3))
torch.tensor([torch.tensor([1]), torch.tensor([2])]), torch.as_tensor(a), torch.tensor(a) * a, torch.tensor((1, 2))
torch.Tensor([1, 2]), torch.FloatTensor((1.0, 2)), torch.LongTensor([1, 2]), torch.Tensor(a.shape).fill_(1), torch.Tensor()
torch.tensor(0.1).item(), (torch.tensor([0.1, 7]) * 3 / 7 - 1).tolist(), torch.linspace(0, 0.2, 3).tolist(), int(torch.ones(3).sum())
(torch.arange(6) * 27.89 + 48).div(8).round().int().tolist(), torch.tensor([1, 4, 9]).diff().tolist(), torch.tensor([2, 3]).prod().item()
t = torch.arange(3); u = t + 1; t += 5; u.tolist(), (2**u // 3 % 2 == 0).tolist(), (1 - u[1:]).tolist(), t
torch.tensor(np.arange(6).reshape(2, 3) / 7).float(), torch.from_numpy(np.triu(np.ones((3, 3)), k=1).astype("uint8")) == 0
t = np.zeros((3, 4)); t[:, ::2] = np.sin(np.arange(3)[:, None] * 999 / np.power(10, np.arange(2) / 3)); t *= 2; torch.FloatTensor(t)
torch.tensor(np.array([True])), np.array([[1, 2]]).size, int(np.prod((2, 3))), float(np.sqrt(2)), np.array([3, 4]).tolist()
torch.tensor(np.concatenate([np.eye(2), -np.tril([[1, 2], [3, 4]])], 1)).float(), int(np.ceil(2.5)), int(np.prod(a.shape[1:]))
torch.arange(3).double().tanh().float(), torch.arange(3).double().sigmoid().float()
d = torch.distributions.Normal(a, v.exp()); d.log_prob(b), d.entropy(), d.stddev, d.variance
d = torch.distributions.Categorical(logits=a); d.log_prob(i[:, 0].abs() % 5), d.entropy(), d.probs, d.log_prob(ids[0, 0])
"""

IN_PLACE = """
c = a; c += b; c *= 2; c -= 1; c /= 3; a, c
c = a[1]; c += 1; d = a[:, 2:]; d *= 2; a, c, d
c = a.t(); c[0] = v[:4]; c[1:3, ::2] = 7; a, c
c = x.view(8, 6); d = c[2:5].unsqueeze(0); x.mul_(2); d[0, 1].zero_(); x, c, d
c = a.reshape(-1); c[3] = s; a.flatten()[4:6] += 1; a
c = a * 1; d = c.contiguous(); e = c.to(torch.float32); f = c.clone(); g = c.to(torch.float32, copy=True); c.add_(1); d, e, f, g
c = a.t().reshape(-1); c.add_(1); c
p, q = x[:, :2], x.narrow(1, 2, 2); x[:, 0] += 1; x[:, 3] = 0; p * 1, q * 1
a[mask] = 0; b[:, mask[0]] = s; x[x > 0] = -1; a, b, x
c = torch.stack([a, b], -1); c[mask, 0] = 3; c[..., 1][~mask] = 4; c
a[ids[0]] = v; b[[0, 1], [2, 3]] = 5; x[:, ids[0], 1:] += 1; a, b, x
a[ids[0, 0]] = 2; b[:, ids[0, 2]] = b[:, 0] * 3; i[0] = 1.7; v[None] = b[:1] * v.exp(); a, b, i, v
c = torch.zeros(3, 5); [c.__setitem__(t, c[t - 1] + a[t].tanh()) for t in range(3)]; c
c = torch.zeros_like(a); c[:, 0] = a[:, 1]; d = c[:, 0] + 1; c[:, 0] = 2; c, d
c = a + 1; d = F.relu(c, inplace=True); d is c, c + d
F.leaky_relu_(a[0], 0.2); F.elu(b[1], inplace=True); torch.relu_(x[:, 2]); F.hardtanh(img[1], inplace=True); a, b, x, img
nn.Sequential(nn.ReLU(True), nn.Conv2d(4, 4, 1)) :: m(img) + img
nn.Sequential(nn.SiLU(True), nn.Linear(5, 5)) :: m(a[1:]), a
a.clamp_(min=0); b.masked_fill_(mask, 1); v[1:].fill_(2); x[0].copy_(s); i.gt_(0); a, b, v, x, i
c = a[0]; a.unsqueeze_(0); b.t_(); x.transpose_(0, 1); a += 1; a, b, c, x
c = torch.zeros(2, 5).scatter_(1, ids[:, :1], 1); a.index_add_(0, ids[1], b[:3] * 1); b.tril_(); c, a, b
c = a.relu(); d = c + 1; d[0] = c[1]; e = d.sum(0); d.zero_(); d += e; c, d, e
a[1:] = a[:-1].clone(); b[0], b[1] = b[1], b[0]; x[:, 0] = x[:, 1]; a, b, x
c = a[:, None].permute(2, 1, 0)[1:4][::2]; c.mul_(v[:4] * 1); c[0] = 0; d = a.squeeze(); d /= 2; a, c
c = img.permute(0, 2, 3, 1); c[..., 0] = 1; d = c.contiguous(); d += 1; c.unbind(0); img, d
c = torch.ones(4, 5); d = c[1:]; e = c * a; c = c * 1; c[0] = v; f = torch.ones(2); g = f[:1]; f += 2; g + s, d, e, c
c = torch.zeros(5); d = c.view(1, 5); d += v; c.add_(b[0], alpha=2); c, d
c = a.float(); c += 1; d = torch.as_tensor(b); d += 1; e = torch.cat([v]); e += 1; f = x.repeat(1, 1, 1); f += 1; a, b, v, x
c = F.dropout(a, 0.5, False); c += 1; d = F.pad(b, (0, 0)); d += 1; e = F.interpolate(x, 6); e += 1; f = v.flip(0); f += 1; a, b, x, v
c = a.sum((), keepdim=True) * 1; d = x.repeat_interleave(1, 0); d += 1; e = F.pixel_shuffle(img, 1); e += 1; c, x, img
c = torch.einsum("ij->ji", a); d = torch.einsum("ij->ij", b); a += 1; b += 1; c * 1, d * 1
a.detach() * a, a.data * b, torch.autograd.Variable(a) * a, (a * 2).detach_() * a, a + (a.sign() - a).detach()
torch.no_grad()(torch.exp)(a) * a, torch.inference_mode(False)(lambda: b * 2)()
torch.set_grad_enabled(False); c = a * 2; torch.set_grad_enabled(True); c * a
"""

GROUPS = {
    "elementwise": ELEMENTWISE,
    "reducing": REDUCING,
    "arranging": ARRANGING,
    "creating": CREATING,
    "in place": IN_PLACE,
}


@pytest.mark.parametrize("group", GROUPS)
def test_outputs_are_pytorchs(cairn, group):
    assert_alike(cairn, GROUPS[group])


@pytest.mark.parametrize("group", GROUPS)
def test_gradients_are_pytorchs(cairn, group):
    assert_alike(cairn, GROUPS[group], trains=True)


def test_what_goes_to_numpy_is_no_output_until_it_comes_back(cairn):
    assert_alike(
        cairn, "(a * 2).data.numpy(), torch.from_numpy(i.cpu().numpy()[0]), torch.tensor(b.detach().numpy() * 2)"
    )

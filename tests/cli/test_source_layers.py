"""torch.nn, as Cairn reads it from source, has PyTorch's keys, first weights, outputs and gradients."""

# A case is one line, however long.
# ruff: noqa: E501

import pytest
from source_oracle import assert_alike

PREAMBLE = """
def drawn(how, *shape, **named):
    layer = nn.Module()
    layer.weight = nn.Parameter(torch.empty(*shape))
    how(layer.weight, **named)
    return layer

def causal(rows, columns):
    return torch.ones(rows, columns, dtype=torch.bool).triu(1)

def padding(lengths):
    return torch.arange(4) >= lengths[:, None]

def through(rnn, x, lengths, state=None, **named):
    packed, last = rnn(pack_padded_sequence(x, lengths.cpu(), batch_first=True, enforce_sorted=False), state)
    return pad_packed_sequence(packed, batch_first=True, **named), last

def by_type(layer):
    if type(layer) == nn.Linear:
        nn.init.normal_(layer.weight)

class OwnBlock(nn.TransformerEncoderLayer):
    def _ff_block(self, x):
        return super()._ff_block(x) * 2

    def _sa_block(self, x, attn_mask, key_padding_mask, is_causal=False):
        return super()._sa_block(x.flip(0), attn_mask, key_padding_mask)
"""

ACTIVATIONS = """
nn.ModuleList([getattr(nn, n)() for n in "ReLU ReLU6 LeakyReLU ELU CELU SELU GELU SiLU Mish".split()]) :: [f(a * 4) for f in m]
nn.ModuleList([nn.Sigmoid(), nn.LogSigmoid(), nn.Tanh(), nn.Hardtanh(), nn.Hardsigmoid(), nn.Hardswish()]) :: [f(a * 3) for f in m]
nn.ModuleList([nn.Hardshrink(), nn.Softshrink(0.2), nn.Tanhshrink(), nn.Softplus(2, 1), nn.Softsign()]) :: [f(a) for f in m]
nn.ModuleList([nn.LeakyReLU(-2), nn.ELU(0.3), nn.CELU(2), nn.GELU("tanh"), nn.Threshold(0.1, 9), nn.GLU(1)]) :: [f(x) for f in m]
nn.ModuleList([nn.Softmax(), nn.Softmin(1), nn.LogSoftmax(), nn.Softmax2d()]) :: [(f(x), f(img)) for f in m]
nn.ModuleList([nn.PReLU(), nn.PReLU(4, 0.1)]) :: m[0](v), m[0](s), m[1](img), m[1](a.t())
F.rrelu(a), F.softmax(a), F.log_softmax(a, dim=0), F.relu(s), F.gelu(s), F.silu(v), F.sigmoid(a), F.tanh(vol), F.relu6(a * 9)
nn.ModuleList([nn.Dropout(0), nn.Dropout2d(0), nn.AlphaDropout(0), nn.Identity(3)]) :: [f(img) for f in m], F.dropout(a, training=False)
nn.Linear(6, 3) :: m(x), m(x[0]), m(x[0, 0]), m(img), m(x.transpose(0, 1))
nn.Linear(5, 2, bias=False) :: m(a), m.bias, F.linear(a, v), F.linear(a, b, s), F.linear(a, b, b[:, 0])
nn.Bilinear(5, 5, 3) :: m(a, b), m(v, v)
nn.Embedding(5, 3, padding_idx=-5) :: m(ids), m(ids[0, 0]), m.padding_idx
nn.Embedding.from_pretrained(torch.eye(4)) :: m(ids) * s
nn.ModuleList([nn.EmbeddingBag(4, 3, mode=k, padding_idx=p) for k in ("sum", "mean", "max") for p in (None, 0)]) :: [(f(ids), f(ids[:, 1:2])) for f in m]
nn.EmbeddingBag(4, 3, mode="sum") :: m(ids, per_sample_weights=a[:2, :3])
nn.ModuleList([nn.Flatten(), nn.Flatten(0, 1), nn.Unflatten(1, (2, 2))]) :: [f(x) for f in m]
nn.ModuleList([nn.CosineSimilarity(), nn.PairwiseDistance(1, keepdim=True)]) :: [f(a, b) for f in m], m[0](a, v[None]), F.normalize(x, 1, -1)
"""

SPATIAL = """
nn.Conv1d(4, 6, 3, stride=2, padding=2, dilation=2, groups=2) :: m(x), m(x[0])
nn.Conv1d(4, 2, 4, padding="same", padding_mode="circular", bias=False) :: m(x)
nn.Conv2d(4, 3, (2, 4), padding="same", dilation=(3, 1)) :: m(img), m(img[0])
nn.Conv2d(4, 8, 3, (2, 1), (1, 0), groups=4) :: m(img), m.output_padding, m.kernel_size, m.stride
nn.ModuleList([nn.Conv2d(4, 2, 3, padding=(2, 1), padding_mode=k) for k in ("reflect", "replicate", "circular")]) :: [f(img) for f in m]
nn.Conv2d(4, 2, 2, padding="valid") :: m(img.transpose(2, 3)).view(2, -1), F.conv2d(img, img[:, :, :2, :2], stride=[2])
nn.Conv3d(2, 4, (1, 2, 3), 2, 1, groups=2) :: m(vol), m(vol[0])
nn.ConvTranspose1d(4, 6, 3, 2, 1, 1, groups=2, dilation=2) :: m(x), m(x[0])
nn.ConvTranspose2d(4, 2, (3, 2), 3, 1, (2, 0)) :: m(img), m(img, output_size=(20, 17))
nn.ConvTranspose3d(2, 1, 2, 2, bias=False) :: m(vol)
nn.MaxPool1d(3, 2, 1, ceil_mode=True) :: m(x), m(a), F.max_pool1d(x, 2, dilation=2, return_indices=True)
nn.MaxPool2d(2, ceil_mode=True) :: m(img), m(x), m.stride, F.max_pool2d(img, (3, 2), 2, 1, 2), F.max_pool2d(img, 2, 3, 1, ceil_mode=True)
nn.MaxPool3d(2, 1, return_indices=True) :: m(vol), F.max_pool3d(img, 2)
nn.AvgPool1d(3, 2, 1, True, False) :: m(x), m(a)
nn.AvgPool2d(3, 2, 1, ceil_mode=True) :: m(img), F.avg_pool2d(img, 2, divisor_override=3), F.avg_pool2d(img, img.shape[2:])
nn.AvgPool3d(2, padding=1, count_include_pad=False) :: m(vol), F.avg_pool2d(img, 3, 1, 1, count_include_pad=False)
nn.LPPool2d(2, 2) :: m(img), F.lp_pool1d(x.abs(), 3, 4, 3, True), F.lp_pool3d(vol, 2, 2)
nn.AdaptiveAvgPool2d((None, 4)) :: m(img), m(x), F.adaptive_avg_pool2d(img, 1), F.adaptive_avg_pool1d(x, 4), F.adaptive_avg_pool3d(vol, 3)
nn.AdaptiveMaxPool2d(3, True) :: m(img), F.adaptive_max_pool1d(x, 4, True), F.adaptive_max_pool3d(vol, (2, None, 1))
nn.MaxUnpool2d(2) :: p = F.max_pool2d(img, 2, return_indices=True); m(*p), m(*p, output_size=img.shape), m(p[0][0], p[1][0])
nn.MaxUnpool1d(2) :: m(*F.max_pool1d(x, 2, return_indices=True)), m(*F.max_pool1d(a, 2, return_indices=True))
nn.ModuleList([nn.ZeroPad2d((1, 0, -1, 2)), nn.ConstantPad1d(2, 3.5), nn.ReflectionPad2d(2), nn.ReplicationPad2d(1)]) :: [f(img) for f in m]
nn.CircularPad1d((1, 2)) :: m(x), F.pad(i, (1, 1), value=3), F.pad(mask, (0, 1), value=True), F.pad(vol, [1] * 6, "replicate")
[F.interpolate(t, scale_factor=1.7, mode=k) for t in (x, img, vol) for k in ("nearest", "nearest-exact", "area")]
[F.interpolate(t, 5, mode=k, align_corners=c) for t, k in ((x, "linear"), (img, "bicubic"), (vol, "trilinear")) for c in (True, None)]
nn.Upsample(scale_factor=(1.5, 0.7), mode="bilinear") :: m(img), F.interpolate(img, None, 1.5, "bilinear", recompute_scale_factor=True)
nn.UpsamplingBilinear2d((3, 9)) :: m(img), [F.interpolate(img, 3, mode=k, antialias=True) for k in ("bilinear", "bicubic")]
nn.ModuleList([nn.PixelShuffle(2), nn.PixelUnshuffle(2), nn.UpsamplingNearest2d(scale_factor=2)]) :: m[0](img), m[0](img[0]), m[1](x), m[2](img)
nn.ModuleList([nn.Unfold((2, 3), 2, 1, 2), nn.Fold((7, 6), (2, 3), 2, 1, 2)]) :: m[0](img), m[1](m[0](img)), m[1](m[0](img[0]))
g = F.affine_grid(x[:, :2, :3], (2, 4, 3, 5)); F.grid_sample(img, g), F.grid_sample(img, g, "bicubic", "reflection", True)
"""

NORMS = """
nn.BatchNorm1d(4) :: m(x), m(a.t())
nn.BatchNorm2d(4, 1e-2, momentum=None) :: m(img)
nn.BatchNorm2d(4, momentum=0.7, affine=False) :: m(img), m(img * 2)
nn.BatchNorm3d(2, track_running_stats=False) :: m(vol)
nn.BatchNorm2d(4) :: m.eval(); m(img)
nn.BatchNorm1d(5) :: m(a); b
nn.BatchNorm1d(5) :: torch.no_grad()(m)(a) * b
nn.Sequential(nn.Conv2d(4, 3, 3), nn.BatchNorm2d(3), nn.ReLU(True), nn.MaxPool2d(2)) :: m(img)
nn.InstanceNorm1d(4) :: m(x), m(x[0])
nn.InstanceNorm2d(4, affine=True, track_running_stats=True) :: m(img)
nn.InstanceNorm3d(2, track_running_stats=True, momentum=None) :: m(vol)
nn.Sequential(nn.Conv2d(4, 4, 3, 2, 1, groups=4), nn.BatchNorm2d(4), nn.ReLU(True), nn.MaxPool2d(3, 2, 1, ceil_mode=True)) :: m(img), m(img[:1, :, 1:]), m[:3](img.flip(2))
nn.Sequential(nn.Conv2d(1, 2, (1, 3), dilation=2, bias=False), nn.ReLU(), nn.MaxPool2d((2, 1), dilation=2)) :: c = m[0](img[:, :1]); m[1:](c), c
nn.Sequential(nn.Linear(5, 3), nn.BatchNorm1d(3, momentum=None), nn.Sigmoid(), nn.LogSoftmax(0)) :: m(a), m(b[:3]), m(v.expand(2, 5) + a[:2])
nn.ModuleList([nn.Conv2d(4, 4, 1), nn.BatchNorm2d(4)]) :: c = m[1](m[0](img)); c += img; F.relu(c), F.relu(c + s), F.adaptive_avg_pool2d(c, 1).flatten(1)
nn.LayerNorm(6) :: m(x), m(x[0, 0]), F.layer_norm(img, img.shape[1:])
nn.LayerNorm([4, 6], 1e-2, bias=False) :: m(x)
nn.GroupNorm(2, 4) :: m(img), m(x), F.group_norm(x, 1)
nn.RMSNorm(6) :: m(x), F.rms_norm(x, (4, 6), eps=0.1), hasattr(m, "bias")
nn.LocalResponseNorm(2, 0.5) :: m(img), m(x), F.local_response_norm(vol, 3, 1.0, 0.5, 2.0), F.batch_norm(a, None, None, v, training=True)
nn.utils.weight_norm(nn.Conv1d(4, 3, 2)) :: m(x)
nn.utils.weight_norm(nn.ConvTranspose1d(4, 3, 2), dim=1) :: m(x)
copy.deepcopy(nn.utils.parametrizations.weight_norm(nn.Linear(5, 3), dim=None)) :: m(a)
nn.utils.weight_norm(nn.GRU(6, 3), "weight_hh_l0") :: m(x)
"""

RECURRENT = """
nn.RNN(6, 3, 2, "relu", bias=False) :: m(x), m(x[0])
nn.RNN(6, 3, batch_first=True, bidirectional=True) :: m(x, img[:, :2, 0, :3])
nn.GRU(6, 3, 2, bidirectional=True) :: m.flatten_parameters(); m(x), m(x[0], a[:, :3]), m.mode, m._all_weights
nn.LSTM(6, 5, 2, batch_first=True) :: m(x), m(x[0], (a[:2], b[:2]))
nn.LSTM(6, 4, 2, bidirectional=True, proj_size=2) :: m(x)
nn.LSTMCell(5, 5) :: m(a), m(a, (b, a)), m(v, (v, v))
nn.GRUCell(5, 5, bias=False) :: m(a, b), m(v)
nn.ModuleList([nn.RNNCell(5, 5), nn.RNNCell(5, 5, nonlinearity="relu")]) :: [f(a, b) for f in m]
nn.LSTM(6, 3, 2, bidirectional=True) :: through(m, x, lengths)
nn.LSTM(6, 4, bias=False, proj_size=2, batch_first=True) :: through(m, x, lengths - 1, (a[None, :2, :2], b[None, :2, :4]), total_length=6)
nn.GRU(6, 3, 2, bidirectional=True) :: through(m, x, lengths - 1, total_length=3, padding_value=2.0)
nn.RNN(6, 3) :: through(m, x, torch.tensor([1, 3])), m(pack_padded_sequence(x, [2, 2, 1, 1]))[1], pad_sequence([a, b[:2]], True, 1.0)
"""

ATTENTION = """
nn.MultiheadAttention(6, 2) :: m(x, x, x), m(x[0], x[1], x[1]), m(x, x * 2, x, need_weights=False)
nn.MultiheadAttention(6, 3, batch_first=True) :: m(x, x, x, padding(lengths), attn_mask=causal(4, 4), average_attn_weights=False)
nn.MultiheadAttention(6, 2, bias=False, batch_first=True) :: m(x, x, x, a[:2, :4], False, img[0, :, :4, :4]), m(x, x, x, None, False, causal(4, 4), is_causal=True)
nn.MultiheadAttention(6, 2, kdim=5, vdim=5) :: m(x[0], a, b, mask[0, :4]), m(x[0], a, b, attn_mask=x[:, :, :4])
nn.MultiheadAttention(6, 2, add_bias_kv=True, add_zero_attn=True, batch_first=True) :: m(x, x, x, padding(lengths)), m(x, x, x, need_weights=False)
f = F.scaled_dot_product_attention; f(x, x, x), f(img, img, img, is_causal=True, scale=0.3), f(a, b, b, mask[:, :4]), f(x, x, x, a[:, :4])
F.scaled_dot_product_attention(img, img[:, :2], img[:, 2:], enable_gqa=True), F.scaled_dot_product_attention(a, b, b, mask[:, :4] & mask[:, :1])
nn.TransformerEncoderLayer(6, 2, 8, 0.0, "gelu", norm_first=True, bias=False) :: m(x), m(x[0], causal(4, 4), is_causal=True)
nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, 0.0, nn.PReLU(), batch_first=True), 2, nn.LayerNorm(6)) :: m(x, causal(4, 4), padding(lengths))
nn.TransformerDecoder(nn.TransformerDecoderLayer(6, 3, 8, 0.0, F.silu, batch_first=True), 2) :: m(x[:, :3], x, causal(3, 3), memory_key_padding_mask=padding(lengths))
nn.Transformer(6, 2, 1, 1, 8, 0.0) :: m(x, x * 2, tgt_mask=m.generate_square_subsequent_mask(2), memory_mask=a[:2, :2])
nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, 0.0, batch_first=True), 2, nn.LayerNorm(6)) :: m(x, None, padding(lengths)), m(x, None, padding(lengths).flip(1))
nn.Transformer(6, 2, 1, 1, 8, 0.0, batch_first=True) :: m(x, x, src_key_padding_mask=padding(lengths - 1), tgt_mask=causal(4, 4))
OwnBlock(6, 2, 8, 0.0) :: m(x)
nn.TransformerEncoderLayer(6, 2, 8, 0.0).apply(by_type) :: m(x)
"""

BUILDING = """
nn.ModuleList([drawn(getattr(nn.init, n + "_"), 6, 4, 3) for n in "uniform normal xavier_uniform xavier_normal ones zeros dirac".split()]) :: s
nn.ModuleList([drawn(f, 6, 20, a=0.2, mode="fan_out") for f in (nn.init.kaiming_uniform_, nn.init.kaiming_normal_)]) :: s
nn.ModuleList([drawn(nn.init.orthogonal_, *shape, gain=2) for shape in ((3, 5), (5, 3), (4, 2, 2))]) :: s
nn.ModuleList([drawn(nn.init.trunc_normal_, 9, 9, std=std) for std in (0.02, 1.0, 2.0)]) :: s
nn.ModuleList([drawn(nn.init.eye_, 2, 3), drawn(nn.init.constant_, 2, val=nn.init.calculate_gain("leaky_relu", 0.3))]) :: s
nn.ParameterList([torch.randn(3, 20) * 0.1, torch.rand(2), torch.normal(1, 2, (3,)), torch.randint(2, 9, (4,)).float()]) :: m[0], m[-1]
nn.ParameterList([torch.empty(20).bernoulli_(0.3), torch.empty(3).exponential_(2), torch.normal(torch.ones(3), 2.0)]) :: s
nn.ParameterList([torch.bernoulli(torch.full((20,), 0.4)), torch.randn(3)]) :: s
nn.ParameterDict({"q": nn.Parameter(torch.randn(2)), "p": torch.ones(2)}) :: m["q"] * m.p
k = nn.Linear(4, 4); k.weight.data.mul_(2); k.bias.data[1:3].fill_(1); k.weight.data[0] = 3; k.weight.data.t()[1].normal_(); k :: m(a.t())
k = nn.Linear(5, 2); k.weight.data.diagonal().fill_(2); k :: m(a)
k = nn.Linear(5, 2); k.weight.data = torch.randn(2, 5); k.bias = nn.Parameter(torch.ones(2), False); k :: m(a)
k = nn.Sequential(nn.Embedding(4, 5), nn.Linear(5, 4)); k[1].weight = k[0].weight; k :: m(ids)
k = nn.Linear(5, 5); nn.Sequential(k, nn.Tanh(), k, copy.deepcopy(k)) :: m(a), m[1:](a), len(list(m.parameters()))
nn.ModuleDict({"used": nn.Linear(5, 2), "idle": nn.Linear(2, 2), "fixed": nn.Linear(5, 5).requires_grad_(False)}) :: m["used"](m["fixed"](a))
nn.ModuleList([nn.Linear(5, 5), nn.Linear(5, 5)]) :: m[0](m[1](a).detach())
nn.ModuleList([nn.Linear(5, 5), nn.Linear(5, 5)]) :: m[0](torch.no_grad()(m[1])(a))
k = nn.Module(); k.register_buffer("kept", torch.randn(5)); k.register_buffer("own", torch.arange(5), False); k :: a * m.kept + m.own
k = nn.Sequential(collections.OrderedDict(one=nn.Linear(5, 3))); k.add_module("two", nn.Tanh()); k.append(nn.Linear(3, 1)); k :: m(a), [n for n, _ in m.named_parameters("k")]
k = nn.ModuleList([nn.Linear(5, 1)]); k.insert(0, nn.Linear(5, 2)); k += [nn.Linear(5, 3)]; del k[1]; k :: [f(a) for f in m]
k = nn.Linear(5, 5); k.register_forward_hook(lambda own, i, o: o * 2); k.register_forward_pre_hook(lambda own, i: i[0] + 1); nn.DataParallel(k) :: m(a)
k = nn.Sequential(nn.Conv1d(4, 2, 1), nn.BatchNorm1d(2), nn.PReLU()); k(torch.randn(2, 4, 3)); [f.reset_parameters() for f in k]; k :: m(x)
"""

GROUPS = {
    "activations": ACTIVATIONS,
    "spatial": SPATIAL,
    "norms": NORMS,
    "recurrent": RECURRENT,
    "attention": ATTENTION,
    "building": BUILDING,
}


@pytest.mark.parametrize("group", GROUPS)
def test_outputs_are_pytorchs(cairn, group):
    assert_alike(cairn, GROUPS[group], PREAMBLE)


@pytest.mark.parametrize("group", GROUPS)
def test_first_weights_and_training_are_pytorchs(cairn, group):
    assert_alike(cairn, GROUPS[group], PREAMBLE, trains=True)

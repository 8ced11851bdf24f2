"""Seconds an epoch, validation included: cairn-cli with its files being written, beside the fastest peer."""

import json
import os
import subprocess

import torch
from harness import report
from peer import Peer, Tutorial

SECONDS = 1.5


def operations_per_epoch(peer):
    """Those of the dense products: forward, the weights' gradient and, but for the first layer, the input's."""
    products = []
    hooks = [
        layer.register_forward_hook(lambda layer, _, out: products.append(2 * layer.weight[0].numel() * out.numel()))
        for layer in peer.model.modules()
        if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d)
    ]
    peer.model.eval()(peer.fit[0][:1])
    for hook in hooks:
        hook.remove()
    return len(peer.fit[0]) * (3 * sum(products) - products[0]) + len(peer.validation[0]) * sum(products)


def fastest_peer(bench, exported, recipe, has_convolutions):
    cores = len(os.sched_getaffinity(0))
    ways = [(cores, False), (cores, True) if has_convolutions else (1, False)]
    ways += [(cores, has_convolutions, True)] * bench.compile
    peers = [Peer(exported, *recipe, *way) for way in ways]
    for peer in peers:
        peer.seconds_per_epoch(0.1)
    return min(peers, key=lambda peer: peer.seconds_per_epoch(0.4))


def measure(bench, workload, in_full):
    experiment, first, exported = workload.write(bench), bench.fresh(), bench.fresh()
    bench.cli("train", experiment, "--out", first, "--epochs", 2)
    bench.cli("export", first, "--out", exported)
    epochs = max(2, round(SECONDS / float((first / "metrics.csv").read_text().split()[-1].split(",")[4])))

    def epoch_of(build):
        return lambda: build.cli("train", experiment, "--out", bench.fresh(), "--epochs", epochs)["seconds"] / epochs

    if bench.other:
        ours, theirs = bench.interleave(epoch_of(bench), epoch_of(bench.of_other()))
        report(workload.name, ours, theirs)
        return theirs / ours
    recipe = (workload.optimizer, workload.scheduler, workload.batch)
    peer = fastest_peer(
        bench, exported, recipe, "Conv2d" in workload.network or workload.name in ("depthwise", "u-net")
    )
    contestants = [epoch_of(bench), lambda: peer.seconds_per_epoch(SECONDS)]
    if in_full:
        tutorial = Tutorial(exported, *recipe, len(os.sched_getaffinity(0)))
        window = [bench.programs / "time_window", "train", experiment, str(epochs)]
        contestants.append(lambda: tutorial.seconds_per_epoch(SECONDS / 2))
        contestants.append(lambda: json.loads(subprocess.check_output([*window, bench.fresh()]))["seconds"] / epochs)
    ours, theirs, *others = bench.interleave(*contestants)
    remark = "the peer is compiled; " * (peer.forward is not peer.model)
    if in_full:
        peak = float(subprocess.check_output([bench.programs / "cairn-engine", "peak"]))
        remark += f"{others[0] / ours:.0f}× the tutorial; {operations_per_epoch(peer) / ours / peak:.0%} of peak; "
        remark += f"in the window {ours / others[1]:.0%} of this speed"
    report(workload.name, ours, theirs, remark)
    return theirs / ours

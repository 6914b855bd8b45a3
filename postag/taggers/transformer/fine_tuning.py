"""Fine-tuning an encoder to tag."""

import random
from collections.abc import Callable

from postag.errors import MissingExtraError
from postag.progress import progress
from postag.taggers.transformer.network import Network
from postag.taggers.transformer.windows import Window, grouped
from postag.text.corpus import UNTAGGED, Corpus

try:
    import torch
except ImportError as error:
    raise MissingExtraError.of("transformer") from error

PIECES_A_STEP = 512
WARM_UP = 0.06  # The share of the steps over which the rate rises. It then falls to zero.


def fine_tune(
    make_network: Callable[[], Network], corpus: Corpus, passes: int, rate: float
) -> Network:
    """AdamW on the cross-entropy of each tagged word's first piece."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = make_network()
        steps = _schedule(network, corpus, passes)
        # A small corpus would move only the pieces that it holds, away from those that it lacks.
        network.model.get_input_embeddings().requires_grad_(False)
        weights = [weight for weight in network.model.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, lr=rate, fused=True)
        gold = torch.tensor(corpus.tags, dtype=torch.int64, device=network.device)
        network.model.train()
        with progress("Fine-tuning", len(steps)) as advance:
            for step, group in enumerate(steps):
                rising, falling = (step + 1) / (WARM_UP * len(steps)), 1 - step / len(steps)
                optimizer.param_groups[0]["lr"] = rate * min(rising, falling)
                with network.mixed_precision():
                    tokens, logits = network.logits(group)
                tags = gold[tokens]
                torch.nn.functional.cross_entropy(logits, tags, ignore_index=UNTAGGED).backward()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimizer.step()
                optimizer.zero_grad()
                advance(1)
    network.model.eval()
    return network


def _schedule(network: Network, corpus: Corpus, passes: int) -> list[list[Window]]:
    windows = [
        window
        for window in network.windows(corpus.batch)
        if (corpus.tags[window.first_token :][: len(window.places)] != UNTAGGED).any()
    ]
    shuffler, steps = random.Random(0), []
    for _ in range(passes):
        shuffler.shuffle(windows)
        groups = grouped(windows, PIECES_A_STEP)
        steps += shuffler.sample(groups, len(groups))
    return steps

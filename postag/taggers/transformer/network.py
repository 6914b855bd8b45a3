"""An encoder with one output a tag, and its tokenizer."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from postag.arrays import Offsets, Weights, require
from postag.errors import MissingExtraError, OptionError
from postag.taggers.transformer.windows import Window, grouped, windows_of
from postag.text.batch import Batch
from postag.text.vocabulary import number_strings

try:
    import safetensors.torch
    import tokenizers
    import torch
    import transformers
except ImportError as error:
    raise MissingExtraError.of("transformer") from error

WIDEST_WINDOW = 256  # Attention is quadratic, and context beyond this does not help a tag.
MOST_PIECES_A_WORD = 16
MOST_CHARACTERS_A_WORD = 100
PIECES_A_PASS = 2048
NEAR_TIE = 0.25  # In nats: several times what 16-bit rounding moves a score by.

_cpu_capabilities: Any = getattr(torch.cpu, "get_capabilities", dict)
_classifiers: Any = transformers.AutoModelForTokenClassification


class Network:
    def __init__(self, model: Any, tokenizer: str) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model = model.to(self.device).eval()
        self.tokenizer = tokenizer
        self._splitter = tokenizers.Tokenizer.from_str(tokenizer)
        self._splitter.no_padding()
        self._splitter.no_truncation()
        self._splitter.encode_special_tokens = True  # A word such as <s> stays text.
        marked = self._splitter.encode("?")
        inner = [place for place, special in enumerate(marked.special_tokens_mask) if not special]
        self._before, self._after = marked.ids[: inner[0]], marked.ids[inner[-1] + 1 :]
        self._placeholder = [marked.ids[place] for place in inner]
        # Some vocabularies spell such a word with the marker all the same.
        self._markers = {*self._before, *self._after, getattr(model.config, "pad_token_id", None)}
        positions = getattr(model.config, "max_position_embeddings", 0)
        # RoBERTa and its relatives set their first two positions aside.
        room = min(positions - 2, WIDEST_WINDOW) if positions > 0 else WIDEST_WINDOW
        self._width = room - len(self._before) - len(self._after)
        require(self._width >= 4, "the encoder's window is too short")
        known = model.get_input_embeddings().weight.shape[0]
        largest = max([*self._splitter.get_vocab().values(), *marked.ids])
        require(largest < known, "the tokenizer does not belong to the encoder")

    @classmethod
    def pretrained(cls, encoder: str, n_tags: int) -> Network:
        """From the Hugging Face hub or a folder, with a new output layer."""
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # It would warn that the output layer is new.
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
            model = _classifiers.from_pretrained(
                encoder, num_labels=n_tags, ignore_mismatched_sizes=True, trust_remote_code=False
            )
            return cls(model.float(), tokenizer.backend_tokenizer.to_str())
        except (OSError, ValueError, AttributeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise OptionError(f"cannot use the encoder {encoder!r}: {cause}") from error
        finally:
            transformers.logging.set_verbosity(verbosity)

    @classmethod
    def restored(cls, config: str, tokenizer: str, weights: bytes) -> Network:
        """From what `stored` gave. It may come from a stranger, so it chooses no code."""
        settings = _plain(json.loads(config))
        tensors = safetensors.torch.load(weights)
        sizes = [value for key, value in settings.items() if "layers" in key or "labels" in key]
        require(all(n <= len(tensors) for n in sizes if isinstance(n, int)), "too many layers")
        described = transformers.AutoConfig.for_model(**settings)
        with torch.device("meta"):  # Takes no memory, whatever sizes the file claims.
            outline = _classifiers.from_config(described, trust_remote_code=False).state_dict()
        shapes = [{name: t.shape for name, t in state.items()} for state in (outline, tensors)]
        require(shapes[0] == shapes[1], "the weights do not fit the encoder")
        with torch.random.fork_rng():
            model = _classifiers.from_config(described, trust_remote_code=False).float()
        model.load_state_dict(tensors)
        return cls(model, tokenizer)

    def stored(self) -> tuple[str, str, bytes]:
        """The configuration and the tokenizer as JSON, and the weights as safetensors."""
        config = _plain(json.loads(self.model.config.to_json_string(use_diff=False)))
        tensors = {
            name: t.cpu().clone().contiguous() for name, t in self.model.state_dict().items()
        }
        return json.dumps(config), self.tokenizer, safetensors.torch.save(tensors)

    @property
    def n_tags(self) -> int:
        return int(self.model.config.num_labels)

    def windows(self, batch: Batch) -> list[Window]:
        ids, distinct = number_strings(batch.strings)
        # The space tells a byte-level tokenizer that a word starts here.
        words = [
            f" {word[:MOST_CHARACTERS_A_WORD]}".encode(errors="replace").decode()
            for word in distinct.tolist()
        ]
        encoded = [self._splitter.encode(word, add_special_tokens=False).ids for word in words]
        most = min(MOST_PIECES_A_WORD, self._width // 2)
        pieces = [self._placeholder if self._markers & {*w} or not w else w for w in encoded]
        pieces = [word[:most] for word in pieces]
        tokens = [pieces[word] for word in ids.tolist()]
        return list(windows_of(tokens, batch.sentence_starts, self._width))

    def logits(self, group: Sequence[Window]) -> tuple[Offsets, torch.Tensor]:
        """The tokens that these windows score, and a row of scores for each."""
        rows = [self._before + window.pieces + self._after for window in group]
        padding = getattr(self.model.config, "pad_token_id", None) or 0
        pieces = np.full((len(rows), max(map(len, rows))), padding, np.int64)
        mask = np.zeros_like(pieces)
        for index, row in enumerate(rows):
            pieces[index, : len(row)], mask[index, : len(row)] = row, 1
        output = self.model(
            input_ids=torch.from_numpy(pieces).to(self.device),
            attention_mask=torch.from_numpy(mask).to(self.device),
        )
        windows = [index for index, window in enumerate(group) for _ in window.places]
        places = [len(self._before) + place for window in group for place in window.places]
        tokens = [window.first_token + np.arange(len(window.places)) for window in group]
        return np.concatenate(tokens), output.logits[windows, places].float()

    def scores(self, batch: Batch) -> Weights:
        """The log probability of each tag for each token.

        Rounding depends on the other windows of a pass. So a window with a near tie is scored
        again alone, and its tags are then the same in any batch.
        """
        table = np.empty((batch.n_tokens, self.n_tags), np.float32)

        def score(group: Sequence[Window]) -> None:
            tokens, logits = self.logits(group)
            table[tokens] = logits.log_softmax(dim=1).cpu().numpy()

        with torch.no_grad(), self.mixed_precision():
            for group in grouped(self.windows(batch), PIECES_A_PASS):
                score(group)
                for window in group if len(group) > 1 else ():
                    rows = table[window.first_token :][: len(window.places)]
                    if ((rows > rows.max(axis=1, keepdims=True) - NEAR_TIE).sum(axis=1) > 1).any():
                        score([window])
        return table

    def mixed_precision(self) -> Any:
        """16-bit arithmetic where the hardware has it. Emulated, it is slower than 32."""
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = _cpu_capabilities().get("avx512_bf16", False)
        return torch.autocast(self.device.type, torch.bfloat16, enabled=native)


def _plain(config: Any) -> Any:
    """A configuration without the settings that name paths, code or other repositories."""
    if not isinstance(config, dict):
        return config
    return {
        key: _plain(value)
        for key, value in config.items()
        if not (key.startswith("_") or key.endswith("implementation") or key == "auto_map")
    }

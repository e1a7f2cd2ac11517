"""Settings under which the neural methods train in a moment, and need no download."""

from functools import cache
from importlib.util import find_spec
from tempfile import TemporaryDirectory

from tests.conftest import missing
from tests.modeling.corpus import posts

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def require(modules):
    if not all(map(find_spec, modules)):
        missing("the extra “neural” is not installed: run make neural")


def small(method):
    if "transformers" not in method.needs:
        return {}
    own = {"learning_rate": 0.003, "epochs": 8} if method.name == "encoder" else {"units": 16, "epochs": 8}
    return own | {"model": _folder().name}


def save_encoder(folder):
    """An untrained model of the default's architecture, whose tokens are the corpus's characters."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    letters = sorted({letter for text, _ in posts("harmful", "harmless", "unknown") for letter in text})
    pieces = ["<unk>", "<s>", "</s>", "<pad>", "▁", *letters]
    cutter = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0))
    cutter.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    cutter.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=cutter, unk_token="<unk>", bos_token="<s>", eos_token="</s>", pad_token="<pad>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.ModernBertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        **{
            f"{name}_token_id": row
            for name, row in {"bos": 1, "cls": 1, "eos": 2, "sep": 2, "pad": 3}.items()
        },
    )
    transformers.ModernBertForMaskedLM(config).save_pretrained(folder)


@cache
def _folder():
    folder = TemporaryDirectory()
    save_encoder(folder.name)
    return folder

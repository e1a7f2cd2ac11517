from annotation.messages import Message
from modeling.methods.method import Method
from modeling.methods.parameters import Parameter

DEFAULT_ENCODER = "sbintuitions/modernbert-ja-30m"
ENCODER_NEEDS = ("torch", "transformers")

MODEL = Parameter(
    "model", Message("A Hugging Face model's name, or its folder on the server."), DEFAULT_ENCODER
)
_MAX_TOKENS = Parameter("max_tokens", Message("Only this many tokens of a text are read."), 128, 8, 512)
_EPOCHS = Message("Passes over the training texts.")

METHODS: tuple[Method, ...] = (
    Method(
        "encoder",
        "modeling.methods.neural.encoder.Encoder",
        Message("Fine-tunes a pretrained language model. Takes minutes or hours without a GPU."),
        (
            MODEL,
            Parameter("epochs", _EPOCHS, 2, 1, 100),
            Parameter("learning_rate", Message("The largest step size in training."), 0.0001, 0.000001, 0.01),
            _MAX_TOKENS,
        ),
        needs=ENCODER_NEEDS,
    ),
)

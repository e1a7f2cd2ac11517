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
_PARAGRAPHS = (Parameter("epochs", _EPOCHS, 5, 1, 100),)
_RECURRENT = (
    MODEL,
    Parameter("epochs", _EPOCHS, 4, 1, 100),
    Parameter("units", Message("Size of the recurrent layer in each direction."), 64, 4, 1024),
    _MAX_TOKENS,
)

METHODS: tuple[Method, ...] = (
    Method(
        "doc2vec",
        "modeling.methods.neural.doc2vec.Doc2Vec",
        Message("Picks the label with the nearest paragraph vectors. Also learns from unlabelled posts."),
        _PARAGRAPHS,
        needs=("gensim",),
    ),
    Method(
        "doc2vec-mlp",
        "modeling.methods.neural.doc2vec_mlp.Doc2VecMlp",
        Message("A small neural network on one paragraph vector. Also learns from unlabelled posts."),
        _PARAGRAPHS,
        needs=("gensim",),
    ),
    Method(
        "bi-lstm",
        "modeling.methods.neural.recurrent.BiLstm",
        Message("A bidirectional LSTM on the vectors of a pretrained language model."),
        _RECURRENT,
        needs=ENCODER_NEEDS,
    ),
    Method(
        "bi-gru",
        "modeling.methods.neural.recurrent.BiGru",
        Message("A bidirectional GRU on the vectors of a pretrained language model."),
        _RECURRENT,
        needs=ENCODER_NEEDS,
    ),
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
